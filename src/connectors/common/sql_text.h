// Pieces of SQL that a source gives as text, made safe to stand in the DDL that is reported.
#pragma once

#include <string>
#include <string_view>

#include "base/result.h"
#include "formats/sql/dialect.h"

namespace weir::connectors {

// `text` without its comments. Fails unless it is one type and nothing more.
Result<std::string> SingleType(std::string_view text, sql::Dialect dialect);

// The same for an expression, which is put in brackets unless it is a single token.
Result<std::string> SingleExpression(std::string_view text, sql::Dialect dialect);

}  // namespace weir::connectors
