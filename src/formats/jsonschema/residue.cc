#include "formats/jsonschema/residue.h"

#include <algorithm>
#include <unordered_set>

#include "formats/jsonschema/uri.h"

namespace weir::jsonschema {
namespace {

size_t Size(const Json& json) {
  size_t size = 1 + json.text().size() / sizeof(Json);
  for (const Json& item : json.items()) size += Size(item);
  for (const Json::Member& member : json.members()) size += Size(member.value);
  return size;
}

Json Distinct(const Json& names) {
  std::unordered_set<std::string_view> seen;
  Json distinct = Json::Array();
  for (const Json& name : names.items()) {
    if (seen.insert(name.text()).second) distinct.Push(name);
  }
  return distinct;
}

Json StandardTypeNames(const Json& type) {
  Kinds kinds = KindsNamed(type);
  Json names = Json::Array();
  for (const char* name : {"object", "array", "string", "number", "integer", "boolean", "null"}) {
    const Kinds named = KindsNamed(name);
    if ((kinds & named) != named) continue;
    names.Push(name);
    kinds &= ~named;
  }
  return names.items().size() == 1 ? names.items().front() : names;
}

std::vector<Json::Member> SplitDependencies(const Json& dependencies) {
  Json names = Json::Object();
  Json schemas = Json::Object();
  for (const auto& [key, value] : dependencies.members()) {
    if (value.is_array()) names.Add(key, Distinct(value));
    if (!value.is_array()) schemas.Add(key, value);
  }
  std::vector<Json::Member> split = {{"dependentRequired", std::move(names)},
                                     {"dependentSchemas", std::move(schemas)}};
  std::erase_if(split, [](const Json::Member& member) { return member.value.members().empty(); });
  return split;
}

}  // namespace

Json Residue::Whole(const Json& schema) {
  if (!schema.is_object()) return schema;
  const bool hides_siblings = references_.HidesSiblings(schema);
  Json whole = Keywords(schema, [&](const Json::Member& keyword) {
    if (keyword.key == "nullable" || keyword.key == "x-nullable") return false;
    return !hides_siblings || !Validates(keyword.key) || keyword.key == "$ref";
  });
  if (!SaysNullable(schema)) return whole;
  return Json::Object({{"anyOf", Json::Array({whole, Json::Object({{"type", "null"}})})}});
}

Json Residue::TakeRules(Conjunction& all, Kinds kinds, bool only) {
  Json rules = Json::Object();
  Json further = Json::Array();
  for (const Json* schema : all.schemas()) {
    const Json own = Keywords(*schema, [&](const Json::Member& keyword) {
      const Kinds about = KeywordOf(keyword.key).about;
      if (all.IsTaken(keyword.value) || !Validates(keyword.key)) return false;
      if (only ? about != kinds : about != kAnything && (about & kinds) == 0) return false;
      all.Take(keyword.value);
      return true;
    });
    // Under allOf, unevaluatedProperties would no longer see the properties.
    const auto must_stay = [](const Json::Member& rule) {
      return rule.key.starts_with("unevaluated");
    };
    const bool clashes = std::ranges::any_of(own.members(), [&](const Json::Member& rule) {
      return !must_stay(rule) && rules.Find(rule.key) != nullptr;
    });
    Json apart = Json::Object();
    for (const Json::Member& rule : own.members()) {
      Json& holder = clashes && !must_stay(rule) ? apart : rules;
      if (holder.Find(rule.key) == nullptr) holder.Add(rule.key, rule.value);
    }
    if (clashes) further.Push(std::move(apart));
  }
  if (!further.items().empty()) rules.Add("allOf", std::move(further));
  return rules;
}

Json Residue::TakeAnnotations(Conjunction& all) {
  Json annotations = Json::Object();
  std::unordered_set<std::string> seen;
  for (const Json* schema : all.schemas()) {
    const Json own = Keywords(*schema, [&](const Json::Member& keyword) {
      return !all.IsTaken(keyword.value) && !Validates(keyword.key);
    });
    for (const auto& [key, value] : own.members()) {
      if (seen.insert(key).second) annotations.Add(key, value);
    }
  }
  return annotations;
}

Json Residue::Keywords(const Json& schema, const std::function<bool(const Json::Member&)>& wanted) {
  Json keywords = Json::Object();
  std::unordered_set<std::string> seen;
  for (const Json::Member& keyword : schema.members()) {
    const bool says_nothing =
        KeywordOf(keyword.key).role == Role::kAddress || IsBlank(keyword.key, keyword.value);
    if (says_nothing || !wanted(keyword)) continue;
    for (auto& [key, value] : Respelt(schema, keyword)) {
      if (seen.insert(key).second) keywords.Add(std::move(key), std::move(value));
    }
  }
  return keywords;
}

std::vector<Json::Member> Residue::Respelt(const Json& schema, const Json::Member& keyword) {
  const auto& [key, given] = keyword;
  const Keyword& known = KeywordOf(key);
  budget_.Spend(known.holds < Holds::kSchema ? Size(given) : 1 + given.items().size());
  if (known.role == Role::kLink && given.is_string()) {
    return {{"$ref", DefinitionUri(name_of_(*references_.Target(schema)))}};
  }
  if (key == "type") return {{key, StandardTypeNames(given)}};
  if (key == "required" && !given.items().empty()) return {{key, Distinct(given)}};
  if (key == "required" || (known.holds == Holds::kBound && given.is_bool())) return {};
  if (key == "additionalItems" && !schema["items"].is_array()) return {};
  // The metaschema would refuse it, as it does OpenAPI's `examples` by name.
  if (!Fits(known, given)) return {{"x-" + key, given}};

  Json value = MapSubschemas(key, given, [this](const Json& inner) { return Whole(inner); });
  if (known.holds == Holds::kDependencies) return SplitDependencies(value);
  std::string name = key;
  if (key == "minimum" && schema["exclusiveMinimum"].AsBool() == true) name = "exclusiveMinimum";
  if (key == "maximum" && schema["exclusiveMaximum"].AsBool() == true) name = "exclusiveMaximum";
  if (key == "additionalItems") name = "items";
  if (key == "items" && value.is_array()) name = "prefixItems";
  std::vector<Json::Member> respelt;
  if (name != "prefixItems" || !value.items().empty()) respelt.emplace_back(name, std::move(value));
  return respelt;
}

}  // namespace weir::jsonschema
