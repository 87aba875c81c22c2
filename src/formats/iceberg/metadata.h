#pragma once

#include "base/json.h"
#include "base/result.h"

namespace weir::iceberg {

// The current schema in table or view metadata, if that has all that its format version requires.
Result<const Json*> CurrentSchema(const Json& metadata);

}  // namespace weir::iceberg
