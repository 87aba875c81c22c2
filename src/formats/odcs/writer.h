#pragma once

#include <string>

#include "formats/common/writing.h"
#include "schema/schema.h"

namespace weir::odcs {

// An ODCS 3.1.0 contract in YAML, with an object for each part, that tables of this schema satisfy.
Result<Conversion> Write(const Schema& schema, const WriteOptions& options);

// The keys that a contract must have, as a new one gets them.
Json NewHeader(const std::string& id);

}  // namespace weir::odcs
