// Reads constraints.
#pragma once

#include <string>
#include <vector>

#include "formats/sql/cursor.h"
#include "formats/sql/table.h"

namespace weir::sql {

// Whether an item of a column list is a constraint or an index, rather than a column.
bool StartsRule(const Cursor& cursor);

// Reads such an item. An index that is not unique adds nothing.
Status ParseTableRule(Cursor& cursor, std::vector<Rule>& rules);

// Takes a constraint that is part of the definition of `column`, if one is next.
Result<bool> TakeColumnRule(Cursor& cursor, const std::string& column, std::vector<Rule>& rules);

}  // namespace weir::sql
