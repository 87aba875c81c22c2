#pragma once

#include <string_view>

#include "formats/sql/dialect.h"

namespace weir::sql {

// Whether the text starts as a script does. It is false for JSON, YAML and other schema languages.
bool LooksLikeSql(std::string_view text);

// The dialect that a leading comment declares, or else the one that explains most of the script's
// peculiar words; PostgreSQL if there are none.
Dialect GuessDialect(std::string_view text);

}  // namespace weir::sql
