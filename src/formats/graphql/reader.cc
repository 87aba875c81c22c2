#include "formats/graphql/reader.h"

#include <algorithm>
#include <unordered_set>

#include "base/text.h"
#include "formats/common/link_types.h"
#include "formats/graphql/values.h"
#include "schema/spelling.h"

namespace weir::graphql {
namespace {

// A type's definition, then its extensions.
using Pieces = std::vector<const Json*>;

std::vector<const Json*> Gather(const Pieces& pieces, std::string_view key) {
  std::vector<const Json*> items;
  for (const Json* piece : pieces) {
    for (const Json& item : (*piece)[key].items()) items.push_back(&item);
  }
  return items;
}

void AddList(std::string key, Json list, Json& attributes) {
  if (!list.items().empty() || !list.members().empty()) {
    attributes.Add(std::move(key), std::move(list));
  }
}

Json DirectiveTexts(const Pieces& pieces) {
  Json texts = Json::Array();
  for (const Json* directive : Gather(pieces, "directives")) texts.Push(DirectiveText(*directive));
  return texts;
}

// "first: Int = 10".
std::string ArgumentText(const Json& argument) {
  std::string text = argument["name"].text() + ": " + argument["type"].text();
  if (const Json* value = argument.Find("default")) text += " = " + ValueText(*value);
  for (const Json& directive : argument["directives"].items()) {
    text += " " + DirectiveText(directive);
  }
  return text;
}

bool HasFields(std::string_view kind) {
  return kind == "type" || kind == "interface" || kind == "input";
}

class Reader {
 public:
  Result<Reading> Read(const Json& definitions) && {
    WEIR_RETURN_IF_ERROR(Collect(definitions));
    // Each kind uses only those before it, and references to structs.
    for (const std::string_view kind : {"scalar", "enum", "union", "type", "interface", "input"}) {
      for (const std::string_view name : names_) {
        if (KindOf(name) == kind) WEIR_RETURN_IF_ERROR(Define(name, kind));
      }
    }
    WEIR_RETURN_IF_ERROR(LinkTypes(schema_, {}, [this](Field& field) { Finish(field); }));
    if (names_.empty()) return Invalid("it defines no type");
    for (const std::string_view name : names_) {
      if (HasFields(KindOf(name))) schema_.parts.emplace_back(name);
    }
    if (schema_.parts.empty()) schema_.parts = {names_.begin(), names_.end()};
    schema_.name = schema_.parts.front();
    schema_.root.type = schema_.named_types.at(schema_.name);
    if (schema_.parts.size() == 1) schema_.parts.clear();
    return Reading{.schema = std::move(schema_), .warnings = std::move(warnings_)};
  }

 private:
  Status Collect(const Json& definitions) {
    for (const bool extends : {false, true}) {
      for (const Json& definition : definitions.items()) {
        const std::string& kind = definition["kind"].text();
        const std::string& name = definition["name"].text();
        if (definition["extend"].is_bool() != extends || kind == "schema" || kind == "directive" ||
            (kind == "scalar" && BuiltInScalars().contains(name))) {
          continue;
        }
        Pieces& pieces = pieces_[name];
        if (BuiltInScalars().contains(name) || (!pieces.empty() && !extends)) {
          return InvalidAt(definition, "'{}' is defined twice", name);
        }
        if (!pieces.empty() && KindOf(name) != kind) {
          return InvalidAt(definition, "'extend {0} {1}' does not fit '{2} {1}'", kind, name,
                           KindOf(name));
        }
        // In a schema of several files or services, the definition is elsewhere.
        if (pieces.empty() && extends) {
          Warn("extension_alone", name, definition, "only an extension of it is here");
        }
        if (pieces.empty()) names_.push_back(name);
        pieces.push_back(&definition);
      }
    }
    return {};
  }

  std::string_view KindOf(std::string_view name) const {
    const auto found = pieces_.find(name);
    if (found == pieces_.end()) return "";
    return (*found->second.front())["kind"].text();
  }

  Status Define(std::string_view name, std::string_view kind) {
    const Pieces& pieces = pieces_.at(name);
    Type type = {.doc = (*pieces.front())["description"].text()};
    if (kind == "scalar") {
      const std::optional<Shape> usual = UsualScalar(name);
      type.shape = usual.value_or(StringType{});
      if (!usual) type.attributes.Add("scalar", name);
    } else if (kind == "union") {
      WEIR_ASSIGN_OR_RETURN(type.shape, ReadUnion(name, pieces));
    } else {
      type.name = name;
      WEIR_ASSIGN_OR_RETURN(type.shape, kind == "enum" ? ReadEnum(name, pieces, type.attributes)
                                                       : ReadStruct(name, pieces, type.attributes));
    }
    AddList("directives", DirectiveTexts(pieces), type.attributes);
    schema_.named_types.emplace(name, MakeType(std::move(type)));
    return {};
  }

  Result<Shape> ReadEnum(std::string_view name, const Pieces& pieces, Json& attributes) {
    EnumType choice;
    Json docs = Json::Object();
    Json directives = Json::Object();
    std::unordered_set<std::string_view> seen;
    for (const Json* value : Gather(pieces, "values")) {
      const std::string& symbol = (*value)["name"].text();
      if (!seen.insert(symbol).second) {
        Warn("duplicate_symbol", name, *value, Format("{} is listed twice", symbol));
        continue;
      }
      choice.symbols.push_back(symbol);
      if (const Json* doc = value->Find("description")) docs.Add(symbol, *doc);
      AddList(symbol, DirectiveTexts({value}), directives);
    }
    AddList("symbol-docs", std::move(docs), attributes);
    AddList("symbol-directives", std::move(directives), attributes);
    return choice;
  }

  Result<Shape> ReadUnion(std::string_view name, const Pieces& pieces) {
    UnionType choice;
    std::unordered_set<std::string_view> seen;
    for (const Json* member : Gather(pieces, "members")) {
      if (KindOf(member->text()).empty()) return Unknown(*member, name);
      if (KindOf(member->text()) != "type") {
        return InvalidField(*member, name, "a union holds only object types, and '{}' is none",
                            member->text());
      }
      if (seen.insert(member->text()).second) {
        choice.branches.push_back(MakeType(RefType{member->text()}));
      }
    }
    if (choice.branches.empty()) return InvalidAt(*pieces.front(), "'{}' has no members", name);
    return choice;
  }

  Result<Shape> ReadStruct(std::string_view name, const Pieces& pieces, Json& attributes) {
    Json interfaces = Json::Array();
    for (const Json* interface : Gather(pieces, "interfaces")) interfaces.Push(*interface);
    AddList("implements", std::move(interfaces), attributes);
    StructType members;
    std::unordered_set<std::string_view> seen;
    for (const Json* json : Gather(pieces, "fields")) {
      const std::string path = FieldPath(name, (*json)["name"].text());
      if (seen.contains((*json)["name"].text())) {
        Warn("duplicate_field", path, *json, "the field is defined twice; the first is kept");
        continue;
      }
      WEIR_RETURN_IF_ERROR(limits_.AdmitField(*json, name, seen));
      WEIR_ASSIGN_OR_RETURN(members.fields.emplace_back(), ReadMember(*json, path));
    }
    return members;
  }

  Result<Field> ReadMember(const Json& json, const std::string& path) {
    WEIR_ASSIGN_OR_RETURN(Field field, ReadField(json["type"].text(), json["type"], path));
    field.name = json["name"].text();
    field.doc = json["description"].text();
    if (field.nullable) field.default_value = Json();
    if (const Json* value = json.Find("default")) {
      field.default_value = *value;
      field.default_value->set_line(json.line());
    }
    Json arguments = Json::Array();
    for (const Json& argument : json["arguments"].items()) arguments.Push(ArgumentText(argument));
    AddList("arguments", std::move(arguments), field.attributes);
    AddList("directives", DirectiveTexts({&json}), field.attributes);
    return field;
  }

  // The parser has checked `text`, and bounded its depth.
  Result<Field> ReadField(std::string_view text, const Json& where, const std::string& path) {
    Field field = {.nullable = !text.ends_with('!'), .source_type = std::string(text)};
    if (!field.nullable) text.remove_suffix(1);
    if (text.starts_with('[')) {
      WEIR_ASSIGN_OR_RETURN(Field element, ReadField(text.substr(1, text.size() - 2), where, path));
      field.type = MakeType(ListType{std::move(element)});
    } else if (BuiltInScalars().contains(text)) {
      field.type = BuiltInScalars().at(text);
    } else if (HasFields(KindOf(text))) {
      field.type = MakeType(RefType{std::string(text)});
    } else {
      WEIR_ASSIGN_OR_RETURN(field.type, Named(text, where, path));
    }
    return field;
  }

  Result<TypePtr> Named(std::string_view name, const Json& where, const std::string& path) {
    if (const auto found = schema_.named_types.find(name); found != schema_.named_types.end()) {
      // The model has no union of one.
      const auto* choice = found->second->As<UnionType>();
      return choice != nullptr && choice->branches.size() == 1 ? choice->branches[0]
                                                               : found->second;
    }
    // Servers supply scalars that their schemas need not declare: DateTime, AppSync's AWSEmail.
    const std::optional<Shape> usual = UsualScalar(name);
    if (!usual && !name.starts_with("AWS")) {
      Json unknown = name;
      unknown.set_line(where.line());
      return Unknown(unknown, path);
    }
    const TypePtr type = MakeType(usual.value_or(StringType{}));
    Warn("undeclared_scalar", path, where,
         Format("{} is not declared; read as {}", name, TypeName(*type)));
    return schema_.named_types[std::string(name)] = type;
  }

  std::unexpected<Error> Unknown(const Json& name, std::string_view path) const {
    std::map<std::string_view, TypePtr> known = BuiltInScalars();
    for (const std::string_view defined : names_) known.emplace(defined, nullptr);
    return UnknownType("GraphQL", name, path, known);
  }

  void Finish(Field& field) {
    if (!field.default_value) return;
    const Json given = *field.default_value;
    field.default_value = ReadValue(field, given);
    if (field.default_value) return;
    Warn("invalid_default", field.name, given,
         Format("the default {} is not held as {}; kept as an attribute", ValueText(given),
                field.source_type));
    field.attributes.Add("default", ValueText(given));
    if (field.nullable) field.default_value = Json();
  }

  void Warn(const char* rule, std::string_view path, const Json& where, std::string_view detail) {
    warnings_.push_back({rule, std::string(path), Place(where, "").append(detail)});
  }

  Schema schema_ = {.format = "graphql"};
  std::vector<std::string_view> names_;
  std::map<std::string_view, Pieces> pieces_;
  ReadLimits limits_;
  std::vector<Finding> warnings_;
};

}  // namespace

Result<Reading> Read(Json definitions) {
  WEIR_ASSIGN_OR_RETURN(Reading reading, Reader().Read(definitions));
  reading.source = std::move(definitions);
  return reading;
}

}  // namespace weir::graphql
