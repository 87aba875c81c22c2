#pragma once

#include <string_view>

#include "formats/sql/lexer.h"
#include "schema/schema.h"

namespace weir::sql {

// Adds what a CHECK says to the field's constraints, if they can say all of it. `name` is what the
// condition calls the field. False leaves the field as it was.
bool AbsorbCheck(Tokens condition, std::string_view name, Dialect dialect, Field& field);

// Whether the regular expression means the same in ECMA-262, PostgreSQL and MySQL.
bool IsPortablePattern(std::string_view pattern);

}  // namespace weir::sql
