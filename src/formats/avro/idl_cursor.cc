#include "formats/avro/idl_cursor.h"

#include <string>
#include <unordered_set>
#include <utility>

#include "formats/common/reading.h"

namespace weir::avro {

using enum IdlToken::Kind;

Json OnLine(int line, Json value) {
  value.set_line(line);
  return value;
}

Result<Preamble> IdlCursor::ReadPreamble() {
  Preamble preamble{token_.doc};
  while (Accept("@")) {
    WEIR_ASSIGN_OR_RETURN(const Json name, Name());
    WEIR_RETURN_IF_ERROR(Expect("("));
    WEIR_ASSIGN_OR_RETURN(Json value, Value(0));
    WEIR_RETURN_IF_ERROR(Expect(")"));
    preamble.annotations.Add(name.text(), std::move(value));
  }
  return preamble;
}

Result<Json> IdlCursor::Value(size_t depth) {
  WEIR_RETURN_IF_ERROR(CheckDepth(depth));
  if (Accept("[")) return List("]", [this, depth] { return Value(depth + 1); });
  if (token_.kind == kWord || token_.kind == kNumber || token_.kind == kString) {
    return IdlLiteral(Advance());
  }
  Json object = OnLine(token_.line, Json::Object());
  if (!Accept("{")) return Unexpected("a value");
  std::unordered_set<std::string> keys;
  while (!Accept("}")) {
    if (!keys.empty()) WEIR_RETURN_IF_ERROR(Expect(","));
    if (token_.kind != kString) return Unexpected("a key in quotes");
    WEIR_ASSIGN_OR_RETURN(const Json key, IdlLiteral(Advance()));
    if (!keys.insert(key.text()).second)
      return InvalidAt(key, "the key {} is repeated", ToJson(key));
    WEIR_RETURN_IF_ERROR(Expect(":"));
    WEIR_ASSIGN_OR_RETURN(Json value, Value(depth + 1));
    object.Add(key.text(), std::move(value));
  }
  return object;
}

Result<Json> IdlCursor::List(std::string_view close,
                             const std::function<Result<Json>()>& read_item) {
  Json list = OnLine(token_.line, Json::Array());
  while (!Accept(close)) {
    if (!list.items().empty() && !Accept(",")) return Unexpected(Format("',' or '{}'", close));
    WEIR_ASSIGN_OR_RETURN(Json item, read_item());
    list.Push(std::move(item));
  }
  return list;
}

Result<Json> IdlCursor::Name() {
  if (token_.kind != kWord) return Unexpected("a name");
  std::string name(token_.text);
  std::erase(name, '`');
  return OnLine(Advance().line, std::move(name));
}

IdlToken IdlCursor::Advance() {
  previous_ = token_.text;
  return std::exchange(token_, lexer_.Next());
}

bool IdlCursor::Accept(std::string_view text) {
  if (token_.text != text) return false;
  Advance();
  return true;
}

Status IdlCursor::Expect(std::string_view sign) {
  return Accept(sign) ? Status() : Unexpected(Format("'{}'", sign));
}

Result<Json> IdlCursor::Then(std::string_view sign, Json value) {
  WEIR_RETURN_IF_ERROR(Expect(sign));
  return value;
}

// A union and its branch are two levels here, and one in the model.
Status IdlCursor::CheckDepth(size_t depth) const {
  return ReadLimits::CheckDepth(depth / 2, OnLine(token_.line, {}));
}

std::unexpected<Error> IdlCursor::Unexpected(std::string_view wanted) const {
  if (token_.kind == kUnclosed) return Invalid("line {}: {} has no end", token_.line, token_.text);
  return Invalid("line {}: expected {}, found {}", token_.line, wanted,
                 token_.kind == kEnd ? "the end of the file" : Format("'{}'", token_.text));
}

}  // namespace weir::avro
