// Avro's schema JSON, by the specification of 1.12.
#pragma once

#include <string>
#include <unordered_map>

#include "base/json.h"
#include "formats/common/reading.h"
#include "formats/common/writing.h"

namespace weir::avro {

// For each type that another file defines, by full name: that file.
using Origins = std::unordered_map<std::string, std::string>;

// A logical type's carrier is the type beneath it, with all the attributes that the source gave.
Result<Reading> Read(Json source, const Origins& origins = {});

Result<Conversion> Write(const Schema& schema, const WriteOptions& options);

// See NormalizedText. `source` must be one that Read accepts.
Json Normalize(const Json& source);

}  // namespace weir::avro
