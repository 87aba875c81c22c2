// Defaults, between Avro's JSON encoding and the model's spelling. Each gives nothing if the value
// does not fit the field.
#pragma once

#include <optional>

#include "base/json.h"
#include "formats/common/writing.h"
#include "schema/schema.h"

namespace weir::avro {

std::optional<Json> ReadDefault(const Field& field, const Json& value);
std::optional<Json> WriteDefault(const Field& field, const Json& value, const Schema& schema,
                                 const WriteOptions& options);

}  // namespace weir::avro
