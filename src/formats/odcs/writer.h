#pragma once

#include "formats/common/writing.h"
#include "schema/schema.h"

namespace weir::odcs {

// An ODCS 3.1.0 contract in YAML, with one object, that a table of this schema satisfies.
Result<Conversion> Write(const Schema& schema, const WriteOptions& options);

}  // namespace weir::odcs
