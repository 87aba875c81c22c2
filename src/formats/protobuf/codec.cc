#include "formats/protobuf/codec.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "formats/protobuf/protobuf.h"
#include "formats/protobuf/syntax.h"
#include "formats/protobuf/tree.h"

namespace weir::protobuf {
namespace {

// The next word or sign of `text`, which loses it and the comments before it.
std::string_view TakeToken(std::string_view& text) {
  for (text = Trim(text); text.starts_with("//") || text.starts_with("/*"); text = Trim(text)) {
    const std::string_view close = text[1] == '/' ? "\n" : "*/";
    const size_t end = text[1] == '/' ? text.find_first_of("\r\n") : text.find(close, 2);
    text.remove_prefix(end == std::string_view::npos ? text.size() : end + close.size());
  }
  size_t size = 0;
  while (size < text.size() && (IsNameCharacter(text[size]) || text[size] == '.')) ++size;
  const std::string_view token = text.substr(0, std::max<size_t>(size, 1));
  text.remove_prefix(token.size());
  return token;
}

// By its first statement. One that starts with an enum could as well be GraphQL or Avro IDL.
bool KnowsText(std::string_view text) {
  std::array<std::string_view, 3> tokens;
  for (std::string_view& token : tokens) token = TakeToken(text);
  const auto [first, second, third] = tokens;
  if (first == "syntax" || first == "edition") return second == "=";
  if (first == "import") return second == "\"" || (second == "public" && third == "\"");
  return (first == "package" && third == ";") || (first == "message" && third == "{") ||
         (first == "option" && third == "=");
}

Result<Reading> ReadInput(Input& input, const ReadContext& context) {
  WEIR_RETURN_IF_ERROR(input.Text().transform([](const std::string&) {}));
  Reading reading;
  WEIR_ASSIGN_OR_RETURN(const std::vector<Json> files,
                        Compile(*input.Text(), input.name(), context.importer, reading.warnings));
  reading.source = Link(files);
  WEIR_ASSIGN_OR_RETURN(reading.schema, ReadTree(reading.source, reading.warnings));
  return reading;
}

}  // namespace

Codec MakeCodec() {
  return {.format = SchemaFormat::kProtobuf,
          .name = "protobuf",
          .suffixes = {".proto"},
          .knows_text = KnowsText,
          .read = ReadInput,
          .normalize = Normalize,
          .write = Write,
          .writes_parts = true};
}

}  // namespace weir::protobuf
