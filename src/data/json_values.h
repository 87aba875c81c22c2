#pragma once

#include <arrow/type_fwd.h>

#include <cstdint>

#include "base/json.h"

namespace weir::data {

// One value of `array`, whose field is `field`, as Spark's to_json writes it: times in ISO 8601,
// binary in base64, maps as objects, and NaN and the infinities as strings.
Json ValueAsJson(const arrow::Field& field, const arrow::Array& array, int64_t index);

Json RowAsJson(const arrow::RecordBatch& rows, int64_t index);

}  // namespace weir::data
