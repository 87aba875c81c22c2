#include "compare/rules.h"

#include <algorithm>
#include <array>

#include "compare/all_judges.h"

namespace weir {
namespace {

constexpr auto kRules = std::to_array<CompatibilityRule>({
    {"missing_default", "The reader has a field that the writer lacks, and no default for it.",
     "Give the new field a default, or make it an optional column.",
     "Keep the field, or give it a default in a version before the one that drops it."},
    {"null_not_allowed", "The reader requires a value where the writer allows null.",
     "Keep the field nullable.", "Keep the field required until every reader accepts null."},
    {"type_mismatch", "The reader has an unrelated type.",
     "Keep the old type, and add a field for the new one."},
    {"type_narrowed", "The reader's type holds only some of the writer's values.",
     "Keep the wider type.", "Upgrade every reader before writing the wider type."},
    {"meaning_changed",
     "The reader would take the values for something else: another unit, scale or logical type, "
     "or an instant for a wall-clock time.",
     "Keep the old meaning, and add a field for the new one."},
    {"encoding_changed", "The reader has the same Avro logical type on another underlying type.",
     "Keep the type beneath the logical type."},
    {"name_mismatch",
     "The reader's Avro record, enum or fixed has another name, and no alias for the writer's.",
     "Keep the type's name, or list the old one in its aliases.",
     "Keep the type's name: old readers do not know the new one."},
    {"missing_symbol", "The reader's enum lacks one of the writer's symbols, and has no default.",
     "Keep the symbols, or give the enum a default.",
     "Give the enum a default in a version before the one that adds symbols."},
    {"missing_branch", "The reader's union has no branch for one of the writer's types.",
     "Keep the branch in the union.", "Upgrade every reader before writing the new branch."},
    {"constraint_tightened",
     "The reader has a bound, step, pattern or count that some of the writer's values may fail.",
     "Keep the looser constraint, or mend the old data first.",
     "Upgrade every reader before writing values that the old constraint forbids."},
    {"type_missing", "The reader's file lacks one of the writer's tables or types.",
     "Keep the table or type.", "Upgrade every reader before writing the new table or type."},
    {"promotion_not_allowed",
     "The reader's type would hold the values, but Iceberg or Delta cannot change a column to it "
     "in place.",
     "Add a column of the new type and fill it, or rewrite the table."},
    {"map_key_changed", "The key of an Iceberg map gains or loses a field.",
     "Keep the key's fields, and add a map with the new key."},
    {"initial_default_changed",
     "An Iceberg column has another initial-default, so rows older than the column change.",
     "Keep the initial-default, and change the write-default."},
});
static_assert(kRules.size() == static_cast<size_t>(BreakRule::kInitialDefaultChanged) + 1);

}  // namespace

std::span<const CompatibilityRule> ModelRules() { return kRules; }

const CompatibilityRule& RuleOf(BreakRule rule) { return kRules[static_cast<size_t>(rule)]; }

std::string_view Advice(const CompatibilityRule& rule, Direction direction) {
  return direction == Direction::kForward && !rule.forward_advice.empty() ? rule.forward_advice
                                                                          : rule.advice;
}

std::string_view Advice(std::string_view rule_id, Direction direction) {
  std::vector<std::span<const CompatibilityRule>> sets = {kRules};
  for (const Judge& judge : AllJudges()) sets.push_back(judge.rules);
  for (const std::span<const CompatibilityRule> rules : sets) {
    const auto found = std::ranges::find(rules, rule_id, &CompatibilityRule::id);
    if (found != rules.end()) return Advice(*found, direction);
  }
  return "";
}

}  // namespace weir
