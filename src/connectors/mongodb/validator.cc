#include "connectors/mongodb/validator.h"

#include <algorithm>

namespace weir::connectors::mongodb {
namespace {

struct BsonType {
  std::string_view alias;
  std::string_view type;
  std::string_view keyword;  // that narrows the type
  std::string_view value;
};

// Any other, such as regex, is a string.
constexpr auto kBsonTypes = std::to_array<BsonType>({
    {"object", "object"},
    {"array", "array"},
    {"null", "null"},
    {"bool", "boolean"},
    {"int", "integer", "format", "int32"},
    {"long", "integer", "format", "int64"},
    {"timestamp", "integer", "format", "uint64"},
    {"double", "number", "format", "double"},
    {"decimal", "number", "format", "decimal"},
    {"number", "number"},
    {"date", "string", "format", "date-time"},
    {"binData", "string", "format", "byte"},
    {"objectId", "string", "pattern", "^[0-9a-f]{24}$"},
});

void AddStandardType(const Json& bson_type, Json& schema) {
  std::vector<Json> types;
  std::vector<BsonType> not_null;
  for (const std::string& alias :
       bson_type.is_array() ? TextsOf(bson_type) : std::vector{bson_type.text()}) {
    const auto* row = std::ranges::find(kBsonTypes, alias, &BsonType::alias);
    const BsonType known = row == kBsonTypes.end() ? BsonType{"", "string"} : *row;
    if (!std::ranges::contains(types, Json(known.type))) types.emplace_back(known.type);
    if (alias != "null") not_null.push_back(known);
  }
  if (std::ranges::contains(types, Json("number"))) std::erase(types, Json("integer"));
  schema.Set("type", types.size() == 1 ? types[0] : Json::Array(types));
  if (not_null.size() != 1 || not_null[0].keyword.empty()) return;
  schema.Set(not_null[0].keyword, not_null[0].value);
  if (not_null[0].alias == "date") schema.Set("x-time-unit", "millis");
}

// Extended JSON wraps what JSON has no type for: {"$oid": "..."}.
Json PlainValue(const Json& value) {
  if (value.members().size() != 1) return value;
  const auto& [key, inner] = value.members()[0];
  if (key == "$oid" || (key == "$date" && inner.is_string())) return inner;
  if (!key.starts_with("$number")) return value;
  const Json number = ParseJson(inner.text()).value_or(Json());
  return number.is_number() ? number : value;
}

bool IsAmong(std::string_view keyword, std::initializer_list<std::string_view> keywords) {
  return std::ranges::contains(keywords, keyword);
}

// Also takes a list of schemas, and what may stand in a schema's place: false, a list of names.
Json Standard(const Json& schema) {
  if (schema.is_array()) {
    Json list = Json::Array();
    for (const Json& item : schema.items()) list.Push(Standard(item));
    return list;
  }
  if (!schema.is_object()) return schema;
  Json standard = Json::Object();
  if (const Json* type = schema.Find("bsonType")) AddStandardType(*type, standard);
  for (const auto& [keyword, value] : schema.members()) {
    Json made = PlainValue(value);
    if (IsAmong(keyword, {"properties", "patternProperties", "dependencies"})) {
      made = Json::Object();
      for (const auto& [name, member] : value.members()) made.Add(name, Standard(member));
    } else if (IsAmong(keyword, {"items", "additionalItems", "additionalProperties", "allOf",
                                 "anyOf", "oneOf", "not"})) {
      made = Standard(value);
    } else if (keyword == "enum") {
      made = Json::Array();
      for (const Json& item : value.items()) made.Push(PlainValue(item));
    }
    // A bound of infinity bounds nothing.
    if (IsAmong(keyword, {"minimum", "maximum"}) && !made.is_number()) continue;
    standard.Set(keyword, std::move(made));
  }
  return standard;
}

void CollectSchemas(const Json& query, std::vector<Json>& schemas) {
  if (const Json* schema = query.Find("$jsonSchema")) schemas.push_back(*schema);
  for (const Json& clause : query["$and"].items()) CollectSchemas(clause, schemas);
}

}  // namespace

Json JsonSchemaIn(const Json& validator) {
  std::vector<Json> schemas;
  CollectSchemas(validator, schemas);
  std::erase_if(schemas, [](const Json& schema) { return schema.members().empty(); });
  if (schemas.size() > 1) return Json::Object({{"allOf", Json::Array(std::move(schemas))}});
  return schemas.empty() ? Json() : schemas[0];
}

Json ToJsonSchema(const Json& schema) {
  Json root =
      Json::Object({{"$schema", "http://json-schema.org/draft-04/schema#"}, {"type", "object"}});
  const Json standard = Standard(schema);
  for (const auto& [keyword, value] : standard.members()) root.Set(keyword, value);
  return root;
}

}  // namespace weir::connectors::mongodb
