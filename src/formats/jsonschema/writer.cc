#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "formats/jsonschema/field_keywords.h"
#include "formats/jsonschema/jsonschema.h"
#include "formats/jsonschema/scalars.h"
#include "formats/jsonschema/unions.h"
#include "formats/jsonschema/uri.h"
#include "formats/jsonschema/writer_definitions.h"
#include "schema/spelling.h"
#include "schema/walk.h"

namespace weir::jsonschema {
namespace {

Json OfType(const char* name) { return Json::Object({{"type", name}}); }

Json OrNull(Json schema) {
  const auto deciding = std::ranges::count_if(schema.members(), IsAboutAnyValue);
  const bool has_enum = schema["enum"].is_array();
  const auto extend = [&schema](std::string_view key, Json item) {
    Json list = schema[key].is_array() ? schema[key] : Json::Array({schema[key]});
    list.Push(std::move(item));
    schema.Set(key, std::move(list));
  };
  if (deciding == 0) return schema;
  if (schema["type"].is_string() && deciding == (has_enum ? 2 : 1)) {
    extend("type", "null");
    if (has_enum) extend("enum", {});
  } else if (deciding == 1 && schema["anyOf"].is_array()) {
    if (!std::ranges::contains(schema["anyOf"].items(), OfType("null"))) {
      extend("anyOf", OfType("null"));
    }
  } else {
    schema = Json::Object({{"anyOf", Json::Array({std::move(schema), OfType("null")})}});
  }
  return schema;
}

// Those members of `keywords` that `known` does not have alike.
Json Beyond(const Json& keywords, const Json& known) {
  std::unordered_map<std::string_view, const Json*> values;
  for (const Json::Member& member : known.members()) values.emplace(member.key, &member.value);
  Json rest = Json::Object();
  for (const auto& [key, value] : keywords.members()) {
    if (!values.contains(key) || *values.at(key) != value) rest.Add(key, value);
  }
  return rest;
}

class Writer {
 public:
  explicit Writer(const Schema& schema)
      : schema_(schema),
        is_own_(schema.format == "jsonschema" || schema.format == "openapi"),
        definitions_(schema, is_own_) {}

  Conversion Write() && {
    Json json = Json::Object({{"$schema", "https://json-schema.org/draft/2020-12/schema"}});
    if (schema_.parts.empty()) {
      if (is_own_ && schema_.root.attributes["$id"].is_string()) {
        json.Add("$id", schema_.root.attributes["$id"]);
      }
      json.Add("title", schema_.name);
      Conjoin(json, WriteRoot());
    }
    for (const std::string& part : schema_.parts) definitions_.ByName(part, part);
    Json defined = Json::Object();
    WriteDefinitions(defined);
    // A file's definitions may be there for other files' sake.
    if (is_own_ && (!schema_.parts.empty() || !schema_.root.source_type.empty())) {
      for (const auto& [name, type] : schema_.named_types) {
        if (type != schema_.root.type || !schema_.parts.empty()) definitions_.ByName(name, name);
      }
      WriteDefinitions(defined);
    }
    if (!schema_.parts.empty() && defined.members().size() > schema_.parts.size()) {
      json.Add("x-parts", StringList(schema_.parts));
    }
    if (!defined.members().empty()) json.Add("$defs", std::move(defined));
    definitions_.RepeatLosses(losses_);
    return {ToPrettyJson(json), std::move(losses_).Take()};
  }

 private:
  Json WriteRoot() {
    const Field& root = schema_.root;
    const Type& type = definitions_.Canonical(*root.type);
    const bool has_two_docs = !root.doc.empty() && !type.doc.empty() && root.doc != type.doc;
    const bool is_type = !root.nullable && !has_two_docs && !root.source_type.starts_with("$ref");
    if (is_type && !type.name.empty()) definitions_.SetRoot(type);
    return WriteField(root, root.nullable, "", is_type);
  }

  void WriteDefinitions(Json& defined) {
    while (const Definitions::Item* item = definitions_.Next()) {
      defined.Add(item->name, item->alias.empty() ? WriteBody(*item->type, item->path)
                                                  : Json::Object({{"$ref", item->alias}}));
    }
  }

  Json WriteField(const Field& field, bool takes_null, const std::string& path,
                  bool inline_type = false) {
    const Type* named = is_own_ && !inline_type ? ReferredTo(field) : nullptr;
    const Type& type = named != nullptr ? *named : definitions_.Canonical(*field.type);
    const bool has_two_docs = !field.doc.empty() && !type.doc.empty() && field.doc != type.doc;
    const bool refers =
        !inline_type && (named != nullptr || has_two_docs || definitions_.Wants(type));
    Json json =
        refers ? Json::Object({{"$ref", definitions_.ByType(type, path)}}) : WriteBody(type, path);
    Json keywords = WriteFieldKeywords(field, IsContainer(type) ? Json() : Spelling(type));
    if (!field.doc.empty()) keywords.Add("description", field.doc);
    WriteDefault(field, path, keywords);
    Json rules = Json::Object();
    const Json attributes = Restore(field.attributes, path);
    for (const auto& [key, value] : attributes.members()) {
      (Validates(key) ? rules : keywords).Add(key, value);
    }
    if (refers && is_own_) {
      keywords = Beyond(keywords, type.attributes);
      if (!rules.members().empty()) rules = Beyond(rules, Restore(type.attributes, path));
    }
    // A field's bound stands in for the range of its integer.
    for (const char* bound : {"minimum", "maximum"}) {
      if (!refers && keywords.Find(bound) != nullptr && Spelling(type).Find(bound) != nullptr) {
        json.Set(bound, keywords[bound]);
      }
    }
    Conjoin(json, rules);
    json = SetNull(std::move(json), type, rules, takes_null);
    Conjoin(json, keywords);
    return json;
  }

  // `json` is `type`, or a reference to it, with the field's own `rules`.
  Json SetNull(Json json, const Type& type, const Json& rules, bool takes_null) const {
    if (type.Is<NullType>()) return json;
    const bool is_variant = type.Is<VariantType>();
    const bool says_null = is_own_ && type.attributes.Find(kTakesNull) != nullptr;
    const bool has_null = says_null || (is_variant && !(is_own_ && CanRefuseNull(type.attributes)));
    if (takes_null) return has_null && !CanRefuseNull(rules) ? json : OrNull(std::move(json));
    // A named type that was chosen as the root has no field to speak of null.
    const bool is_chosen = &type == schema_.root.type.get() && schema_.root.source_type.empty();
    if (says_null ? !is_chosen : is_variant) Conjoin(json, NotNull());
    return json;
  }

  // The definition that the source referred to, which also holds the field's constraints.
  const Type* ReferredTo(const Field& field) const {
    const std::string words = SourceType::Parse(field.source_type).words;
    if (!words.starts_with(kReferenceWord)) return nullptr;
    const auto found = schema_.named_types.find(words.substr(kReferenceWord.size()));
    if (found == schema_.named_types.end()) return nullptr;
    const bool is_alike =
        DetailedTypeName(*found->second) == DetailedTypeName(schema_.Resolve(*field.type));
    return is_alike ? found->second.get() : nullptr;
  }

  // Null needs no place in an optional property: it is what absence is read as.
  void WriteDefault(const Field& field, const std::string& path, Json& keywords) {
    if (!field.default_value) return;
    if (field.default_value->is_null() && !field.name.empty() && !IsRequired(field)) return;
    if (auto value = WriteValue(field, *field.default_value)) {
      if (field.attributes.Find("default") == nullptr || !is_own_) {
        keywords.Add("default", *std::move(value));
      }
    } else {
      Lose("default", path, "the default " + ToJson(*field.default_value));
    }
  }

  bool IsRequired(const Field& field) const {
    return !field.nullable || !field.default_value ||
           (is_own_ && field.attributes.Find(kAlwaysPresent) != nullptr);
  }

  Json Spelling(const Type& type) const {
    if (IsContainer(type) || type.Is<UnionType>() || type.Is<VariantType>()) return Json::Object();
    return is_own_ && type.carrier ? type.carrier->attributes : WriteScalar(type);
  }

  Json WriteBody(const Type& type, const std::string& path) {
    Json json = Json::Object();
    if (!type.doc.empty()) json.Add("description", type.doc);
    const Json attributes = Restore(type.attributes, path);
    if (const auto* members = type.As<StructType>()) {
      WriteStruct(*members, path, json);
    } else if (const auto* list = type.As<ListType>()) {
      json.Add("type", "array");
      if (attributes.Find("prefixItems") == nullptr) {
        AddContent("items", list->element, ElementPath(path), json);
      }
    } else if (const auto* map = type.As<MapType>()) {
      WriteMap(*map, attributes.Find("patternProperties") != nullptr, path, json);
    } else if (const auto* choice = type.As<UnionType>()) {
      const bool is_exclusive = is_own_ && type.attributes.Find(kExclusive) != nullptr;
      json.Add(is_exclusive ? "oneOf" : "anyOf", WriteBranches(*choice, path));
    } else {
      Conjoin(json, Spelling(type));
    }
    if (const auto* choice = type.As<EnumType>()) {
      json.Add("enum", StringList(choice->symbols));
      if (choice->fallback) json.Add("x-enum-default", *choice->fallback);
      if (choice->symbols.empty()) Lose("type", path, "an enum without symbols");
    }
    if (!type.aliases.empty()) json.Add("x-type-aliases", StringList(type.aliases));
    Conjoin(json, attributes);
    return is_own_ && type.attributes.Find(kTakesNull) != nullptr ? OrNull(std::move(json)) : json;
  }

  void WriteStruct(const StructType& members, const std::string& path, Json& json) {
    Json properties = Json::Object();
    Json required = Json::Array();
    for (const Field& field : members.fields) {
      const SourceType source = SourceType::Parse(is_own_ ? field.source_type : "");
      if (source.in_branch) continue;
      const bool takes_null =
          field.nullable && (!is_own_ || source.takes_null || IsRequired(field));
      properties.Add(field.name, WriteField(field, takes_null, FieldPath(path, field.name)));
      if (IsRequired(field)) required.Push(field.name);
    }
    json.Add("type", "object");
    json.Add("properties", std::move(properties));
    if (!required.items().empty()) json.Add("required", std::move(required));
    // Left open, it would be a map of anything.
    if (members.fields.empty()) json.Add("additionalProperties", false);
  }

  void AddContent(const char* keyword, const Field& field, const std::string& path, Json& json) {
    Json content = WriteField(field, field.nullable, path);
    if (!content.members().empty()) json.Add(keyword, std::move(content));
  }

  void WriteMap(const MapType& map, bool has_patterns, const std::string& path, Json& json) {
    const Type& key = *map.key.type;
    if (IsContainer(key) || key.Is<UnionType>() || key.Is<VariantType>()) {
      Lose("type", path, "keys that are not scalars; written as a list of key and value");
      Json entry = OfType("object");
      entry.Add(
          "properties",
          Json::Object({{"key", WriteField(map.key, map.key.nullable, KeyPath(path))},
                        {"value", WriteField(map.value, map.value.nullable, ValuePath(path))}}));
      entry.Add("required", Json::Array({"key", "value"}));
      json.Add("type", "array");
      json.Add("items", std::move(entry));
      return;
    }
    if (map.key.nullable) Lose("nullable", KeyPath(path), "a null key");
    json.Add("type", "object");
    Json names = WriteField(map.key, false, KeyPath(path));
    if (KindsOfType(key) != kStrings) {
      json.Add("x-map-key", std::move(names));
      names = key.Is<IntegerType>() ? Json::Object({{"pattern", "^-?[0-9]+$"}}) : OfType("string");
    }
    if (names != OfType("string")) json.Add("propertyNames", std::move(names));
    if (!has_patterns) AddContent("additionalProperties", map.value, ValuePath(path), json);
  }

  Json WriteBranches(const UnionType& choice, const std::string& path) {
    Json branches = Json::Array();
    std::unordered_set<std::string> keys;
    bool is_distinct = choice.branches.size() > 1;
    for (const TypePtr& branch : choice.branches) {
      const Type& type = definitions_.Canonical(*branch);
      const bool is_new = keys.insert(BranchKey(type)).second;
      is_distinct = is_distinct && is_new && !type.Is<VariantType>() && !type.Is<UnionType>();
      const std::string inner = IsContainer(type) ? FieldPath(path, BranchName(type)) : path;
      branches.Push(definitions_.Wants(type)
                        ? Json::Object({{"$ref", definitions_.ByType(type, inner)}})
                        : WriteBody(type, inner));
    }
    if (!is_distinct) Lose("type", path, "which of the union's branches a value is of");
    if (choice.branches.empty()) branches.Push(false);
    return branches;
  }

  // The attributes as keywords, with each definition that they refer to defined.
  Json Restore(const Json& attributes, const std::string& path) {
    if (!is_own_) losses_.Attributes(path, attributes);
    if (!is_own_) return Json::Object();
    Json keywords = Json::Object();
    for (const auto& [key, value] : attributes.members()) {
      if (key == kTakesNull || key == kExclusive || key == kAlwaysPresent) continue;
      const auto name = key == "$ref" ? DefinitionName(value.text()) : std::nullopt;
      const auto restore = [&](const Json& inner) {
        return inner.is_object() ? Restore(inner, path) : inner;
      };
      keywords.Add(key, name && schema_.named_types.contains(*name)
                            ? Json(definitions_.ByName(*name, path))
                            : MapSubschemas(key, value, restore));
    }
    return keywords;
  }

  void Lose(std::string_view rule, const std::string& path, std::string_view what) {
    losses_.NoPlace(rule, path, what);
    definitions_.NoteLoss(rule);
  }

  const Schema& schema_;
  bool is_own_;  // whether its attributes, carriers and source types are this format's
  Definitions definitions_;
  Losses losses_{"JSON Schema"};
};

}  // namespace

Result<Conversion> Write(const Schema& schema) { return Writer(schema).Write(); }

}  // namespace weir::jsonschema
