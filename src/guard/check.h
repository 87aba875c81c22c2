// A test of values, compiled for one column. Each supplies its step for one value to one loop.
#pragma once

#include <functional>
#include <vector>

#include "base/result.h"
#include "contract/plan.h"
#include "guard/column.h"

namespace weir {

// Appends the indexes of the values that fail, in ascending order.
using Check = std::move_only_function<void(const ColumnView&, std::vector<size_t>& failed)>;

// The error says why `test` does not suit `column`.
Result<Check> CompileCheck(const ValueTest& test, const PlannedColumn& column);

}  // namespace weir
