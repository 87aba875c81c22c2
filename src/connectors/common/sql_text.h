// Pieces of SQL that a source gives as text, made safe to stand in the DDL that is reported.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "formats/sql/dialect.h"
#include "formats/sql/lexer.h"

namespace weir::connectors {

// Fails if the text could end the statement that holds it, or leave its brackets.
Result<std::vector<sql::Token>> ContainedTokens(std::string_view text, sql::Dialect dialect);

// `text` without its comments. Fails unless it is one type and nothing more.
Result<std::string> SingleType(std::string_view text, sql::Dialect dialect);

// The same for an expression, which is put in brackets unless it is a single token.
Result<std::string> SingleExpression(std::string_view text, sql::Dialect dialect);

}  // namespace weir::connectors
