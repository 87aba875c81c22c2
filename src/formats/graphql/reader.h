#pragma once

#include "base/json.h"
#include "formats/common/reading.h"

namespace weir::graphql {

// `definitions` is the tree of parser.h. Objects, interfaces and inputs are the parts.
Result<Reading> Read(Json definitions);

}  // namespace weir::graphql
