// Avro's schema JSON, by the specification of 1.12.
#pragma once

#include "base/json.h"
#include "formats/common/reading.h"
#include "formats/common/writing.h"

namespace weir::avro {

// A logical type's carrier is the type beneath it, with all the attributes that the source gave.
Result<Reading> Read(const Json& source);

Result<Conversion> Write(const Schema& schema, const WriteOptions& options);

// See NormalizedText. `source` must be one that Read accepts.
Json Normalize(const Json& source);

}  // namespace weir::avro
