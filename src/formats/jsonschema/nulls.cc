#include "formats/jsonschema/nulls.h"

#include <algorithm>

#include "base/limits.h"
#include "formats/jsonschema/conjunction.h"

namespace weir::jsonschema {

bool NullJudge::Allows(const Json& schema, size_t depth) {
  if (!schema.is_object()) return schema.AsBool().value_or(true);
  const auto [verdict, is_new] = verdicts_.emplace(&schema, true);
  if (!is_new) return verdict->second;
  const bool allows = depth > 2 * kMaxNesting || SaysNullable(schema) || Judge(schema, depth);
  return verdicts_[&schema] = allows;
}

bool NullJudge::Judge(const Json& schema, size_t depth) {
  const auto allows = [&](const Json& inner) { return Allows(inner, depth + 1); };
  if (const Json* target = references_.Target(schema); target != nullptr && !allows(*target)) {
    return false;
  }
  if (references_.HidesSiblings(schema)) return true;
  return std::ranges::all_of(schema.members(), [&](const Json::Member& keyword) {
    const auto& [key, value] = keyword;
    if (value.is_null()) return true;
    if (key == "type") return (KindsNamed(value) & kNulls) != 0;
    if (key == "enum") return std::ranges::any_of(value.items(), &Json::is_null);
    if (key == "allOf") return std::ranges::all_of(value.items(), allows);
    if (key == "anyOf") return std::ranges::any_of(value.items(), allows);
    if (key == "oneOf") return std::ranges::count_if(value.items(), allows) == 1;
    if (key == "if") return allows(schema[allows(value) ? "then" : "else"]);
    return key == "not" ? !allows(value) : key != "const";
  });
}

}  // namespace weir::jsonschema
