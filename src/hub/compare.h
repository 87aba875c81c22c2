#pragma once

#include "base/json.h"
#include "compare/compare.h"
#include "hub/schema_source.h"

namespace weir::hub {

// What `weir compare --format json` prints.
Json CompareReport(const SchemaSource& old_source, const SchemaSource& new_source,
                   const Comparison& comparison, Mode mode);

}  // namespace weir::hub
