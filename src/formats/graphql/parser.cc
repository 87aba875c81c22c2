#include "formats/graphql/parser.h"

#include <algorithm>
#include <array>
#include <unordered_set>
#include <utility>

#include "base/limits.h"
#include "base/text.h"
#include "formats/graphql/lexer.h"

namespace weir::graphql {
namespace {

using enum Token::Kind;

constexpr auto kKinds = std::to_array<std::string_view>(
    {"type", "interface", "input", "enum", "union", "scalar", "schema", "directive"});

void AddUnlessEmpty(Json& object, const char* key, Json list) {
  if (!list.items().empty()) object.Add(key, std::move(list));
}

// After its first error it sees only the end of the text, so every loop ends and no step between
// has to check.
class Parser {
 public:
  explicit Parser(std::string_view text) : lexer_(text) { Advance(); }

  Result<Json> Document() && {
    Json definitions = Json::Array();
    while (token_.kind != kEnd) {
      Json definition = Described();
      if (token_.Is("{") || token_.Is("query") || token_.Is("mutation") ||
          token_.Is("subscription") || token_.Is("fragment")) {
        SkipOperation();
      } else {
        Definition(definition);
        definitions.Push(std::move(definition));
      }
    }
    if (error_) return std::unexpected(*error_);
    return definitions;
  }

 private:
  Token Advance() {
    Result<Token> next = error_ ? Token() : lexer_.Next();
    if (!next) error_ = next.error();
    return std::exchange(token_, std::move(next).value_or(Token()));
  }

  void Refuse(const std::string& cause, ErrorKind kind = ErrorKind::kInvalid) {
    if (!error_) error_ = Error{kind, Format("line {}: {}", token_.line, cause)};
    token_ = {};
  }

  void Expected(std::string_view what, std::string_view advice = "") {
    const std::string found = token_.kind == kEnd      ? "the end of the file"
                              : token_.kind == kString ? "a string"
                                                       : Format("'{}'", token_.text);
    Refuse(Format("expected {}, found {}{}", what, found, advice));
  }

  bool Accept(std::string_view word) {
    if (!token_.Is(word)) return false;
    Advance();
    return true;
  }

  void Expect(std::string_view word) {
    if (!Accept(word)) Expected(Format("'{}'", word));
  }

  // Whether a list that `close` ends has another item.
  bool Before(std::string_view close) {
    if (token_.kind == kEnd) Expect(close);
    return !error_ && !Accept(close);
  }

  bool IsTooDeep(size_t depth) {
    if (depth <= kMaxNesting) return false;
    Refuse(Format("nested beyond the limit of {} levels", kMaxNesting), ErrorKind::kLimit);
    return true;
  }

  Json Name() {
    if (token_.kind != kName) Expected("a name");
    Token token = Advance();
    Json name = std::move(token.text);
    name.set_line(token.line);
    return name;
  }

  Json Described() {
    Json object = Json::Object();
    if (token_.kind == kString) object.Add("description", Advance().text);
    object.set_line(token_.line);
    return object;
  }

  void Definition(Json& definition) {
    if (Accept("extend")) definition.Add("extend", true);
    if (token_.kind != kName || !std::ranges::contains(kKinds, token_.text)) {
      return Expected("a definition", token_.kind == kName ? DidYouMean(token_.text, kKinds) : "");
    }
    const std::string kind = Advance().text;
    definition.Add("kind", kind);
    if (kind == "directive") return DirectiveDefinition(definition);
    if (kind != "schema") definition.Add("name", Name());
    if ((kind == "type" || kind == "interface") && Accept("implements")) {
      definition.Add("interfaces", Names("&"));
    }
    AddUnlessEmpty(definition, "directives", Directives());
    if (kind == "union") {
      if (Accept("=")) definition.Add("members", Names("|"));
    } else if (kind != "scalar" && Accept("{")) {
      Json items = Json::Array();
      while (Before("}")) items.Push(kind == "enum" ? EnumValue() : FieldOf(kind));
      AddUnlessEmpty(definition,
                     kind == "enum" ? "values" : (kind == "schema" ? "operations" : "fields"),
                     std::move(items));
    }
  }

  void DirectiveDefinition(Json& definition) {
    Expect("@");
    definition.Add("name", Name());
    AddUnlessEmpty(definition, "arguments", ArgumentDefinitions());
    if (Accept("repeatable")) definition.Add("repeatable", true);
    Expect("on");
    definition.Add("locations", Names("|"));
  }

  Json Names(std::string_view separator) {
    Accept(separator);
    Json names = Json::Array({Name()});
    while (Accept(separator)) names.Push(Name());
    return names;
  }

  Json EnumValue() {
    Json value = Described();
    if (token_.Is("true") || token_.Is("false") || token_.Is("null")) Expected("an enum's value");
    value.Add("name", Name());
    AddUnlessEmpty(value, "directives", Directives());
    return value;
  }

  // An argument is a field of "input".
  Json FieldOf(std::string_view kind) {
    Json field = Described();
    field.Add("name", Name());
    if (kind != "input") AddUnlessEmpty(field, "arguments", ArgumentDefinitions());
    Expect(":");
    const int line = token_.line;
    Json type = TypeText(0);
    type.set_line(line);
    field.Add("type", std::move(type));
    if (kind == "input" && Accept("=")) field.Add("default", Value(0));
    AddUnlessEmpty(field, "directives", Directives());
    return field;
  }

  Json ArgumentDefinitions() {
    Json arguments = Json::Array();
    if (!Accept("(")) return arguments;
    while (Before(")")) arguments.Push(FieldOf("input"));
    return arguments;
  }

  std::string TypeText(size_t depth) {
    if (IsTooDeep(depth)) return "";
    std::string text;
    if (Accept("[")) {
      text = "[" + TypeText(depth + 1) + "]";
      Expect("]");
    } else {
      text = Name().text();
    }
    return Accept("!") ? text + "!" : text;
  }

  Json Directives() {
    Json directives = Json::Array();
    while (Accept("@")) {
      Json directive = Json::Object({{"name", Name()}});
      if (Accept("(")) directive.Add("arguments", NamedValues(")", 0));
      directives.Push(std::move(directive));
    }
    return directives;
  }

  Json NamedValues(std::string_view close, size_t depth) {
    Json values = Json::Object();
    std::unordered_set<std::string> names;
    while (Before(close)) {
      const std::string name = Name().text();
      if (!names.insert(name).second) Refuse(Format("'{}' is given twice", name));
      Expect(":");
      values.Add(name, Value(depth + 1));
    }
    return values;
  }

  Json Value(size_t depth) {
    if (IsTooDeep(depth) || Accept("null")) return {};
    if (token_.kind == kString) return Advance().text;
    if (token_.kind == kNumber) return Json::Number(Advance().text);
    if (token_.Is("true") || token_.Is("false")) return Advance().Is("true");
    if (token_.kind == kName) return Json::Object({{std::string(kSymbolKey), Name()}});
    if (Accept("{")) return NamedValues("}", depth);
    Json items = Json::Array();
    if (!Accept("[")) Expected("a value");
    while (Before("]")) items.Push(Value(depth + 1));
    return items;
  }

  // To the end of the selection set. Braces in parentheses are a value's.
  void SkipOperation() {
    int64_t open = 0;
    while (token_.kind != kEnd) {
      const Token token = Advance();
      if (token.Is("{") || token.Is("(")) ++open;
      if (token.Is("}") || token.Is(")")) --open;
      if (open == 0 && token.Is("}")) return;
    }
    Expected("the operation's '}'");
  }

  Lexer lexer_;
  Token token_;
  std::optional<Error> error_;
};

}  // namespace

Result<Json> Parse(std::string_view text) { return Parser(text).Document(); }

}  // namespace weir::graphql
