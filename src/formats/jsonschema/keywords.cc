#include "formats/jsonschema/keywords.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <map>
#include <ranges>
#include <unordered_map>

#include "base/text.h"

namespace weir::jsonschema {
namespace {

using enum Role;
using enum Holds;

// "file" is Swagger's, and "any" draft 3's.
const std::map<std::string_view, Kinds>& TypeNames() {
  static const std::map<std::string_view, Kinds> kNamed = {
      {"null", kNulls},     {"boolean", kBooleans}, {"integer", kIntegers},
      {"number", kNumbers}, {"string", kStrings},   {"array", kArrays},
      {"object", kObjects}, {"file", kStrings},     {"any", kAnything}};
  return kNamed;
}

struct Row {
  std::string_view names;  // separated by spaces
  Keyword keyword;
};

constexpr auto kVocabulary = std::to_array<Row>({
    {"$schema $id id $anchor $dynamicAnchor $recursiveAnchor $vocabulary x-parts", {kAddress}},
    {kDocumentsKey, {kAddress}},
    {"$defs definitions", {kAddress, kSchemaMap}},
    {"$ref $dynamicRef $recursiveRef", {kLink, kString}},
    {"allOf", {kLink, kSchemaList}},
    {"type", {kShape, kTypes}},
    {"enum", {kShape, kList}},
    {"const", {kShape}},
    {"anyOf oneOf", {kShape, kSchemaList}},
    {"properties patternProperties", {kShape, kSchemaMap, kObjects}},
    {"additionalProperties propertyNames", {kShape, kSchema, kObjects}},
    {"x-map-key", {kShape, kSchema, kObjects}},
    {"required", {kShape, kNames, kObjects}},
    {"items", {kShape, kSchemaOrList, kArrays}},
    {"prefixItems", {kShape, kSchemaList, kArrays}},
    {"additionalItems", {kShape, kSchema, kArrays}},
    {"format", {kShape, kString}},
    {"contentEncoding", {kShape, kString, kStrings}},
    {"not if then else", {kRule, kSchema}},
    {"minimum maximum", {kRule, kNumber, kNumbers}},
    {"exclusiveMinimum exclusiveMaximum", {kRule, kBound, kNumbers}},
    {"multipleOf", {kRule, kPositive, kNumbers}},
    {"minLength maxLength", {kRule, kCount, kStrings}},
    {"pattern", {kRule, kString, kStrings}},
    {"contentSchema", {kRule, kSchema, kStrings}},
    {"minItems maxItems minContains maxContains", {kRule, kCount, kArrays}},
    {"uniqueItems", {kRule, kBool, kArrays}},
    {"contains unevaluatedItems", {kRule, kSchema, kArrays}},
    {"minProperties maxProperties", {kRule, kCount, kObjects}},
    {"unevaluatedProperties", {kRule, kSchema, kObjects}},
    {"dependencies dependentRequired dependentSchemas", {kRule, kDependencies, kObjects}},
    {"title description $comment contentMediaType", {kAnnotation, kString}},
    {"deprecated readOnly writeOnly", {kAnnotation, kBool}},
    {"examples", {kAnnotation, kList}},
});

// In the order of Holds.
constexpr auto kForms = std::to_array<std::string_view>(
    {"", "true or false", "a number", "a number above 0", "a number", "a whole number from 0",
     "a string", "a list", "a type's name or a list of them", "a list of names", "a schema",
     "a list of one or more schemas", "a schema or a list of them", "an object of schemas",
     "an object of schemas or of lists of names"});

bool IsSchema(const Json& json) { return json.is_object() || json.is_bool(); }

bool IsNames(const Json& json) {
  return json.is_array() && std::ranges::all_of(json.items(), &Json::is_string);
}

// YAML's `type: [string, null]` holds a null where it means "null".
std::string_view TypeWord(const Json& name) {
  return name.is_null() ? std::string_view("null") : name.text();
}

Status CheckTypeName(const Json& name) {
  if (TypeNames().contains(TypeWord(name))) return {};
  const auto words = std::ranges::to<std::vector>(std::views::keys(TypeNames()));
  return InvalidAt(name, "unknown JSON Schema type {}{}", ToJson(name),
                   DidYouMean(name.text(), words));
}

// Keywords that mean something only together go by the name of one of them.
std::string_view Family(std::string_view name) {
  if (name == "then" || name == "else") return "if";
  return name == "minContains" || name == "maxContains" ? "contains" : name;
}

}  // namespace

Kinds KindsNamed(const Json& type) {
  const auto named = [](const Json& name) {
    const auto found = TypeNames().find(TypeWord(name));
    return found == TypeNames().end() ? 0 : found->second;
  };
  Kinds kinds = !type.is_string() ? 0 : named(type);
  for (const Json& name : type.items()) kinds |= named(name);
  return kinds;
}

Kinds KindOfValue(const Json& value) {
  if (value.is_number()) return WholeNumber(value) ? kIntegers : kNumbers;
  constexpr std::array<Kinds, 6> kByKind = {kNulls, kBooleans, 0, kStrings, kArrays, kObjects};
  return kByKind[static_cast<size_t>(value.kind())];
}

Kinds KindsOfType(const Type& type) {
  if (const auto* choice = type.As<UnionType>()) {
    Kinds kinds = 0;
    for (const TypePtr& branch : choice->branches) kinds |= KindsOfType(*branch);
    return kinds;
  }
  if (type.Is<NullType>()) return 0;
  if (type.Is<VariantType>()) return kAnything & ~kNulls;
  if (type.Is<BooleanType>()) return kBooleans;
  if (type.Is<IntegerType>()) return kIntegers;
  if (type.Is<FloatType>() || type.Is<DecimalType>()) return kNumbers;
  if (type.Is<ListType>()) return kArrays;
  return type.Is<StructType>() || type.Is<MapType>() || type.Is<RefType>() ? kObjects : kStrings;
}

const Keyword& KeywordOf(std::string_view name) {
  static const Keyword kUnknown;
  static const auto kByName = [] {
    std::unordered_map<std::string_view, Keyword> keywords;
    for (const Row& row : kVocabulary) {
      for (const auto word : std::views::split(row.names, ' ')) {
        keywords.emplace(std::string_view(word), row.keyword);
      }
    }
    return keywords;
  }();
  const auto found = kByName.find(name);
  return found == kByName.end() ? kUnknown : found->second;
}

bool Validates(std::string_view name) {
  const Role role = KeywordOf(name).role;
  return role != kAddress && role != kAnnotation;
}

bool Fits(const Keyword& keyword, const Json& value) {
  switch (keyword.holds) {
    case kAny:
      return true;
    case kBool:
      return value.is_bool();
    case kNumber:
      return value.is_number();
    case kPositive:
      return value.is_number() && Magnitude(value) > 0;
    case kBound:
      return value.is_number() || value.is_bool();
    case kCount:
      return value.is_number() && std::floor(std::abs(Magnitude(value))) == Magnitude(value);
    case kString:
      return value.is_string();
    case kList:
      return value.is_array();
    case kTypes:
      return value.is_string() || !value.items().empty();
    case kNames:
      return value.is_bool() || IsNames(value);
    case kSchema:
      return IsSchema(value);
    case kSchemaList:
      return !value.items().empty();
    case kSchemaOrList:
      return IsSchema(value) || value.is_array();
    case kSchemaMap:
      return value.is_object();
    case kDependencies:
      return value.is_object() && std::ranges::all_of(value.members(), [](const auto& member) {
               return IsSchema(member.value) || IsNames(member.value);
             });
  }
  return false;
}

bool IsBlank(std::string_view name, const Json& value) {
  return value.is_null() && KeywordOf(name).holds != kAny;
}

Status CheckKeywords(const Json& schema) {
  if (!IsSchema(schema)) {
    return InvalidAt(schema, "a schema is an object, true or false, not {}", schema.KindName());
  }
  for (const auto& [name, value] : schema.members()) {
    const Keyword& keyword = KeywordOf(name);
    if (keyword.role == kAnnotation || value.is_null() || Fits(keyword, value)) continue;
    return InvalidAt(value, "'{}' must be {}", name, kForms[static_cast<size_t>(keyword.holds)]);
  }
  const Json& type = schema["type"];
  if (type.is_string()) return CheckTypeName(type);
  for (const Json& name : type.items()) WEIR_RETURN_IF_ERROR(CheckTypeName(name));
  return {};
}

void ForEachSubschema(std::string_view name, const Json& value,
                      const std::function<void(const Json&)>& visit) {
  const Holds holds = KeywordOf(name).holds;
  if (holds < kSchema || value.is_null()) return;
  if (holds < kSchemaMap && !value.is_array()) return visit(value);
  for (const Json& item : value.items()) visit(item);
  for (const Json::Member& member : value.members()) {
    if (holds != kDependencies || !member.value.is_array()) visit(member.value);
  }
}

Json MapSubschemas(std::string_view name, const Json& value,
                   const std::function<Json(const Json&)>& replace) {
  const Holds holds = KeywordOf(name).holds;
  if (holds < kSchema) return value;
  if (holds < kSchemaMap && !value.is_array()) return replace(value);
  Json result = value.is_array() ? Json::Array() : Json::Object();
  for (const Json& item : value.items()) result.Push(replace(item));
  for (const auto& [key, member] : value.members()) {
    result.Add(key, member.is_array() ? member : replace(member));
  }
  return result;
}

void Conjoin(Json& schema, const Json& more) {
  if (more.members().empty()) return;
  std::vector<Json::Member> members = schema.members();
  std::unordered_map<std::string_view, size_t> places;
  for (size_t i = 0; i < members.size(); ++i) places.emplace(Family(schema.members()[i].key), i);
  std::vector<Json> all = schema["allOf"].items();
  Json clashing = Json::Object();
  for (const auto& [key, value] : more.members()) {
    const auto place = places.find(Family(key));
    if (key == "allOf") {
      all.insert(all.end(), value.items().begin(), value.items().end());
    } else if (place == places.end()) {
      members.push_back({key, value});
    } else if (!Validates(key)) {
      members[place->second].value = value;
    } else if (members[place->second].value != value || Family(key) == "if" ||
               Family(key) == "contains") {
      clashing.Add(key, value);
    }
  }
  if (!clashing.members().empty()) all.push_back(std::move(clashing));
  schema = Json::Object(std::move(members));
  if (!all.empty()) schema.Set("allOf", Json::Array(std::move(all)));
}

bool IsAboutAnyValue(const Json::Member& keyword) {
  return Validates(keyword.key) && KeywordOf(keyword.key).about == kAnything &&
         keyword.key != "format";
}

bool CanRefuseNull(const Json& schema) {
  return std::ranges::any_of(schema.members(), IsAboutAnyValue);
}

const Json& NotNull() {
  static const Json kNotNull = Json::Object({{"not", Json::Object({{"type", "null"}})}});
  return kNotNull;
}

long double Magnitude(const Json& number) { return std::strtold(number.text().c_str(), nullptr); }

std::optional<int64_t> WholeNumber(const Json& number) {
  if (const auto exact = number.AsInt(); exact || !number.is_number()) return exact;
  const long double value = Magnitude(number);
  if (std::floor(value) != value || std::abs(value) > 1e18L) return std::nullopt;
  return static_cast<int64_t>(value);
}

}  // namespace weir::jsonschema
