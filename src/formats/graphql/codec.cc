#include "formats/graphql/codec.h"

#include "formats/common/normalize.h"
#include "formats/graphql/lexer.h"
#include "formats/graphql/parser.h"
#include "formats/graphql/reader.h"

namespace weir::graphql {
namespace {

// By how its first definition starts.
bool KnowsText(std::string_view text) {
  Lexer lexer(text);
  const auto next = [&lexer] { return lexer.Next().value_or(Token()); };
  Token keyword = next();
  if (keyword.kind == Token::Kind::kString) keyword = next();
  if (keyword.Is("extend")) keyword = next();
  const Token second = next();
  if (keyword.Is("schema")) return second.Is("{") || second.Is("@");
  if (keyword.Is("directive")) return second.Is("@");
  if (second.kind != Token::Kind::kName) return false;
  // Protobuf and Avro IDL have enums too.
  if (keyword.Is("enum") || keyword.Is("scalar") || keyword.Is("union")) {
    return Parse(text).has_value();
  }
  const Token third = next();
  return (keyword.Is("type") || keyword.Is("interface") || keyword.Is("input")) &&
         (third.Is("{") || third.Is("@") || third.Is("implements"));
}

Result<Reading> ReadInput(Input& input, const ReadContext& /*context*/) {
  return input.Text().and_then(Parse).and_then(Read);
}

}  // namespace

Codec MakeCodec() {
  return {.format = SchemaFormat::kGraphQl,
          .name = "graphql",
          .suffixes = {".graphql", ".graphqls", ".gql"},
          .knows_text = KnowsText,
          .read = ReadInput,
          .normalize = SortKeys};
}

}  // namespace weir::graphql
