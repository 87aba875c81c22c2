#include "schema/constraints.h"

namespace weir {

Json ValueRules(const Constraints& constraints) {
  Json rules = Json::Object();
  if (constraints.min_length) rules.Add("minLength", *constraints.min_length);
  if (!constraints.pattern.empty()) rules.Add("pattern", constraints.pattern);
  if (!constraints.format.empty()) rules.Add("format", constraints.format);
  if (const auto& bound = constraints.minimum) {
    rules.Add(bound->exclusive ? "exclusiveMinimum" : "minimum", bound->value);
  }
  if (const auto& bound = constraints.maximum) {
    rules.Add(bound->exclusive ? "exclusiveMaximum" : "maximum", bound->value);
  }
  if (constraints.multiple_of) rules.Add("multipleOf", *constraints.multiple_of);
  if (constraints.min_items) rules.Add("minItems", *constraints.min_items);
  if (constraints.max_items) rules.Add("maxItems", *constraints.max_items);
  if (constraints.unique_items) rules.Add("uniqueItems", true);
  if (constraints.unique) rules.Add("unique", true);
  if (!constraints.references.empty()) rules.Add("references", constraints.references);
  return rules;
}

}  // namespace weir
