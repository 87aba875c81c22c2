#include "connectors/common/sql_text.h"

#include "connectors/common/access.h"
#include "formats/sql/type_parser.h"

namespace weir::connectors {
namespace {

// Whether the tokens can neither end the statement that holds them, nor leave their brackets.
bool StaysInPlace(sql::Tokens tokens) {
  int depth = 0;
  for (const sql::Token& token : tokens) {
    if (token.Is("(")) ++depth;
    if (token.Is(")")) --depth;
    if (depth < 0 || token.Is(";") || token.kind == sql::TokenKind::kBatchEnd) return false;
  }
  return depth == 0 && !tokens.empty();
}

}  // namespace

Result<std::string> SingleType(std::string_view text, sql::Dialect dialect) {
  if (const auto tokens = sql::Tokenize(text, dialect); tokens && StaysInPlace(*tokens)) {
    sql::Cursor cursor(*tokens, dialect);
    std::vector<Finding> warnings;
    if (sql::TypeParser(warnings).Parse(cursor) && cursor.AtEnd()) return sql::TextOf(*tokens);
  }
  return Invalid("the type '{}' cannot be read", QuoteServer(text, {}));
}

Result<std::string> SingleExpression(std::string_view text, sql::Dialect dialect) {
  const auto tokens = sql::Tokenize(text, dialect);
  if (!tokens || !StaysInPlace(*tokens)) {
    return Invalid("the expression '{}' cannot be read", QuoteServer(text, {}));
  }
  const bool is_single = tokens->size() == 1 && tokens->front().kind != sql::TokenKind::kSymbol;
  return is_single ? sql::TextOf(*tokens) : Format("({})", sql::TextOf(*tokens));
}

}  // namespace weir::connectors
