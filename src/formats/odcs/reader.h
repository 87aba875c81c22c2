#pragma once

#include "base/json.h"
#include "formats/common/reading.h"

namespace weir::odcs {

// A contract of ODCS 3.0 to 3.2, as the tables that it governs: a part for each object.
Result<Reading> Read(const Json& contract);

}  // namespace weir::odcs
