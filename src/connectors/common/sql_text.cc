#include "connectors/common/sql_text.h"

#include "connectors/common/access.h"
#include "formats/sql/type_parser.h"

namespace weir::connectors {

Result<std::vector<sql::Token>> ContainedTokens(std::string_view text, sql::Dialect dialect) {
  WEIR_ASSIGN_OR_RETURN(auto tokens, sql::Tokenize(text, dialect));
  int open = 0;
  for (const sql::Token& token : tokens) {
    if (token.Is("(")) ++open;
    if (token.Is(")")) --open;
    if (open < 0 || token.Is(";") || token.kind == sql::TokenKind::kBatchEnd) {
      return Invalid("it holds more than belongs there");
    }
  }
  if (open > 0) return Invalid("a bracket is never closed");
  return tokens;
}

Result<std::string> SingleType(std::string_view text, sql::Dialect dialect) {
  if (const auto tokens = ContainedTokens(text, dialect); tokens && !tokens->empty()) {
    sql::Cursor cursor(*tokens, dialect);
    std::vector<Finding> warnings;
    if (sql::TypeParser(warnings).Parse(cursor) && cursor.AtEnd()) return sql::TextOf(*tokens);
  }
  return Invalid("the type '{}' cannot be read", QuoteServer(text, {}));
}

Result<std::string> SingleExpression(std::string_view text, sql::Dialect dialect) {
  const auto tokens = ContainedTokens(text, dialect);
  if (!tokens || tokens->empty()) {
    return Invalid("the expression '{}' cannot be read", QuoteServer(text, {}));
  }
  const bool is_single = tokens->size() == 1 && tokens->front().kind != sql::TokenKind::kSymbol;
  return is_single ? sql::TextOf(*tokens) : Format("({})", sql::TextOf(*tokens));
}

}  // namespace weir::connectors
