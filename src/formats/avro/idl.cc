#include "formats/avro/idl.h"

#include <map>
#include <unordered_set>
#include <utility>

#include "base/limits.h"
#include "base/text.h"
#include "formats/avro/idl_cursor.h"
#include "formats/avro/names.h"
#include "formats/common/line_breaks.h"
#include "formats/common/reading.h"

namespace weir::avro {
namespace {

using enum IdlToken::Kind;

Json Logical(std::string_view type, std::string_view meaning) {
  return Json::Object({{"type", type}, {"logicalType", meaning}});
}

const std::map<std::string_view, Json>& LogicalKeywords() {
  static const std::map<std::string_view, Json> kTypes = {
      {"date", Logical("int", "date")},
      {"time_ms", Logical("int", "time-millis")},
      {"timestamp_ms", Logical("long", "timestamp-millis")},
      {"local_timestamp_ms", Logical("long", "local-timestamp-millis")},
      {"uuid", Logical("string", "uuid")}};
  return kTypes;
}

Result<Json> Annotated(Json json, const Preamble& preamble) {
  if (std::string doc = IdlDoc(preamble.doc); !doc.empty()) json.Add("doc", std::move(doc));
  std::unordered_set<std::string> keys;
  for (const Json::Member& member : json.members()) keys.insert(member.key);
  for (const auto& [key, value] : preamble.annotations.members()) {
    if (!keys.insert(key).second) return InvalidAt(value, "@{} is already set here", key);
    json.Add(key, value);
  }
  return json;
}

class Parser : IdlCursor {
 public:
  explicit Parser(std::string_view text) : IdlCursor(text) {}

  Result<Json> File() && {
    Json file = Json::Object();
    if (Accept("namespace")) {
      WEIR_ASSIGN_OR_RETURN(Json space, Name());
      WEIR_RETURN_IF_ERROR(Expect(";"));
      file.Add("namespace", std::move(space));
    }
    if (Accept("schema")) {
      WEIR_ASSIGN_OR_RETURN(Json main, FullType(0));
      WEIR_RETURN_IF_ERROR(Expect(";"));
      file.Add("schema", std::move(main));
    }
    while (token().kind != kEnd) {
      WEIR_ASSIGN_OR_RETURN(const Preamble preamble, ReadPreamble());
      const bool is_first = file.members().empty() && types_.items().empty();
      if (!is_first || !Accept("protocol")) {
        WEIR_RETURN_IF_ERROR(Declaration(preamble, /*in_protocol=*/false));
        continue;
      }
      WEIR_RETURN_IF_ERROR(Protocol(preamble, file));
      if (token().kind != kEnd) return Unexpected("the end of the file");
    }
    file.Add("imports", std::move(imports_));
    file.Add("types", std::move(types_));
    file.Add("messages", std::move(messages_));
    return file;
  }

 private:
  Status Protocol(const Preamble& preamble, Json& file) {
    WEIR_ASSIGN_OR_RETURN(Json name, Name());
    file.Add("protocol", std::move(name));
    file.Add("namespace", preamble.annotations["namespace"]);
    WEIR_RETURN_IF_ERROR(Expect("{"));
    while (!Accept("}")) {
      WEIR_ASSIGN_OR_RETURN(const Preamble inner, ReadPreamble());
      WEIR_RETURN_IF_ERROR(Declaration(inner, /*in_protocol=*/true));
    }
    return {};
  }

  Status Declaration(const Preamble& preamble, bool in_protocol) {
    if (Accept("import")) return Import();
    if (!IsNamedKind(token().text)) {
      if (in_protocol && token().kind == kWord) return Message();
      return Unexpected(in_protocol ? "a type, a message or '}'" : "a record, an enum or a fixed");
    }
    const IdlToken kind = Advance();
    WEIR_ASSIGN_OR_RETURN(Json name, Name());
    Json json = OnLine(kind.line, Json::Object({{"type", kind.text}, {"name", std::move(name)}}));
    WEIR_RETURN_IF_ERROR(kind.text == "enum"    ? EnumBody(json)
                         : kind.text == "fixed" ? FixedBody(json)
                                                : RecordBody(json));
    WEIR_ASSIGN_OR_RETURN(json, Annotated(std::move(json), preamble));
    types_.Push(std::move(json));
    return {};
  }

  Status Import() {
    if (!Accept("idl") && !Accept("protocol") && !Accept("schema")) {
      return Unexpected("idl, protocol or schema");
    }
    if (token().kind != kString) return Unexpected("a file's path in quotes");
    WEIR_ASSIGN_OR_RETURN(Json path, IdlLiteral(Advance()));
    imports_.Push(std::move(path));
    return Expect(";");
  }

  Status FixedBody(Json& json) {
    WEIR_RETURN_IF_ERROR(Expect("("));
    WEIR_ASSIGN_OR_RETURN(Json size, Value(0));
    json.Add("size", std::move(size));
    return Expect(")").and_then([this] { return Expect(";"); });
  }

  // Avro has no place for a symbol's doc or annotations.
  Status EnumBody(Json& json) {
    WEIR_RETURN_IF_ERROR(Expect("{"));
    WEIR_ASSIGN_OR_RETURN(
        Json symbols, List("}", [this] {
          return ReadPreamble().and_then([this](const Preamble&) { return Name(); });
        }));
    json.Add("symbols", std::move(symbols));
    if (!Accept("=")) return {};
    WEIR_ASSIGN_OR_RETURN(Json fallback, Name());
    json.Add("default", std::move(fallback));
    return Expect(";");
  }

  Status RecordBody(Json& json) {
    WEIR_RETURN_IF_ERROR(Expect("{"));
    Json fields = Json::Array();
    while (!Accept("}")) {
      const std::string_view doc = token().doc;
      const char* start = std::to_address(token().text.begin());
      WEIR_ASSIGN_OR_RETURN(const Json type, FullType(0));
      const bool is_optional = previous() == "?";
      const auto size = static_cast<size_t>(std::to_address(previous().end()) - start) + doc.size();
      do {
        // `int a, b;` copies the type and the doc, which must not make a small file huge.
        expanded_ += size;
        if (expanded_ > kMaxSchemaBytes) return TooLarge();
        WEIR_ASSIGN_OR_RETURN(Json field, Variable(type, is_optional, doc));
        fields.Push(std::move(field));
      } while (Accept(","));
      WEIR_RETURN_IF_ERROR(Expect(";"));
    }
    json.Add("fields", std::move(fields));
    return {};
  }

  Result<Json> Variable(Json type, bool is_optional, std::string_view doc) {
    if (++fields_ > kMaxFields) return TooLarge();
    WEIR_ASSIGN_OR_RETURN(Preamble preamble, ReadPreamble());
    if (preamble.doc.empty()) preamble.doc = doc;
    if (const Json& order = preamble.annotations["order"]; order.is_string()) {
      preamble.annotations.Set("order", ToLower(order.text()));
    }
    WEIR_ASSIGN_OR_RETURN(Json name, Name());
    Json field = OnLine(name.line(), Json::Object({{"name", name}, {"type", Json()}}));
    if (Accept("=")) {
      WEIR_ASSIGN_OR_RETURN(Json value, Value(0));
      if (is_optional && !value.is_null()) type = Json::Array({type.items()[1], type.items()[0]});
      field.Add("default", std::move(value));
    }
    field.Set("type", std::move(type));
    return Annotated(std::move(field), preamble);
  }

  Status Message() {
    WEIR_ASSIGN_OR_RETURN(Json response, Accept("void") ? Json("null") : FullType(0));
    WEIR_ASSIGN_OR_RETURN(const Json name, Name());
    WEIR_RETURN_IF_ERROR(Expect("("));
    WEIR_ASSIGN_OR_RETURN(Json request, List(")", [this] {
                            return FullType(0).and_then([this](Json type) {
                              return Variable(std::move(type), previous() == "?", "");
                            });
                          }));
    Json message =
        Json::Object({{"request", std::move(request)}, {"response", std::move(response)}});
    if (Accept("throws")) {
      WEIR_ASSIGN_OR_RETURN(Json errors, List(";", [this] { return Name(); }));
      message.Add("errors", std::move(errors));
    } else {
      Accept("oneway");
      WEIR_RETURN_IF_ERROR(Expect(";"));
    }
    messages_.Add(name.text(), std::move(message));
    return {};
  }

  Result<Json> FullType(size_t depth) {
    WEIR_RETURN_IF_ERROR(CheckDepth(depth));
    WEIR_ASSIGN_OR_RETURN(Preamble preamble, ReadPreamble());
    const int line = token().line;
    WEIR_ASSIGN_OR_RETURN(Json type, PlainType(depth));
    if (!preamble.annotations.members().empty()) {
      if (Primitives().contains(type.text())) type = Json::Object({{"type", type}});
      if (!type.is_object()) {
        return Invalid("line {}: {} takes no annotation; put the field's before the field's name",
                       line, type.is_array() ? "a union" : "the use of a named type");
      }
      WEIR_ASSIGN_OR_RETURN(type,
                            Annotated(std::move(type), {"", std::move(preamble.annotations)}));
    }
    type.set_line(line);
    if (!Accept("?")) return type;
    Json optional = OnLine(line, Json::Array());
    optional.Push("null");
    optional.Push(std::move(type));
    return optional;
  }

  Result<Json> PlainType(size_t depth) {
    if (token().kind != kWord) return Unexpected("a type");
    const std::string_view word = token().text;
    WEIR_ASSIGN_OR_RETURN(Json name, Name());
    const auto inner = [this, depth] { return FullType(depth + 1); };
    if (word == "union" && Accept("{")) return List("}", inner);
    if ((word == "array" || word == "map") && Accept("<")) {
      WEIR_ASSIGN_OR_RETURN(Json held, inner());
      Json type = Json::Object({{"type", word}});
      type.Add(word == "map" ? "values" : "items", std::move(held));
      return Then(">", std::move(type));
    }
    if (word == "decimal" && Accept("(")) return Decimal();
    const auto logical = LogicalKeywords().find(word);
    return logical != LogicalKeywords().end() ? logical->second : name;
  }

  Result<Json> Decimal() {
    WEIR_ASSIGN_OR_RETURN(Json precision, Value(0));
    WEIR_ASSIGN_OR_RETURN(Json scale, Accept(",") ? Value(0) : Json(0));
    Json type = Logical("bytes", "decimal");
    type.Add("precision", std::move(precision));
    type.Add("scale", std::move(scale));
    return Then(")", std::move(type));
  }

  std::unexpected<Error> TooLarge() const {
    return Fail(ErrorKind::kLimit, "line {}: beyond the limit of {} fields or {} MiB", token().line,
                kMaxFields, kMaxSchemaBytes >> 20);
  }

  Json imports_ = Json::Array();
  Json types_ = Json::Array();
  Json messages_ = Json::Object();
  size_t fields_ = 0;
  size_t expanded_ = 0;
};

}  // namespace

bool StartsLikeIdl(std::string_view text) {
  IdlLexer lexer(text);
  const std::string_view first = lexer.Next().text;
  const IdlToken second = lexer.Next();
  const IdlToken third = lexer.Next();
  if (second.kind != kWord) return false;
  if (first == "@" || first == "fixed") return third.text == "(";
  if (first == "protocol" || first == "record" || first == "error") return third.text == "{";
  if (first == "namespace") return third.text == ";";
  if (first == "schema") return third.kind == kSign && third.text != ":";
  return first == "import" && third.kind == kString &&
         (second.text == "idl" || second.text == "protocol" || second.text == "schema");
}

Result<Json> ParseIdl(std::string_view text) { return Parser(WithLineFeeds(text)).File(); }

}  // namespace weir::avro
