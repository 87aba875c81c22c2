#include "compare/rules.h"

#include <algorithm>
#include <array>

#include "compare/all_judges.h"

namespace weir {
namespace {

struct Row {
  BreakRule rule;
  std::string_view id;
  std::string_view advice;
  std::string_view forward_advice;  // where OLD is the reader, if that calls for other advice
};

using enum BreakRule;

constexpr auto kRules = std::to_array<Row>({
    {kMissingDefault, "missing_default",
     "Give the new field a default, or make it an optional column.",
     "Keep the field, or give it a default in a version before the one that drops it."},
    {kNullNotAllowed, "null_not_allowed", "Keep the field nullable.",
     "Keep the field required until every reader accepts null."},
    {kTypeMismatch, "type_mismatch", "Keep the old type, and add a field for the new one."},
    {kTypeNarrowed, "type_narrowed", "Keep the wider type.",
     "Upgrade every reader before writing the wider type."},
    {kMeaningChanged, "meaning_changed", "Keep the old meaning, and add a field for the new one."},
    {kEncodingChanged, "encoding_changed", "Keep the type beneath the logical type."},
    {kNameMismatch, "name_mismatch", "Keep the type's name, or list the old one in its aliases.",
     "Keep the type's name: old readers do not know the new one."},
    {kMissingSymbol, "missing_symbol", "Keep the symbols, or give the enum a default.",
     "Give the enum a default in a version before the one that adds symbols."},
    {kMissingBranch, "missing_branch", "Keep the branch in the union.",
     "Upgrade every reader before writing the new branch."},
});

}  // namespace

std::string_view RuleId(BreakRule rule) { return std::ranges::find(kRules, rule, &Row::rule)->id; }

std::string_view Advice(std::string_view rule_id, Direction direction) {
  const auto advice_of = [direction](const auto& row) {
    return direction == Direction::kForward && !row.forward_advice.empty() ? row.forward_advice
                                                                           : row.advice;
  };
  for (const Judge& judge : AllJudges()) {
    const auto found = std::ranges::find(judge.rules, rule_id, &Rule::id);
    if (found != judge.rules.end()) return advice_of(*found);
  }
  const auto found = std::ranges::find(kRules, rule_id, &Row::id);
  return found == kRules.end() ? "" : advice_of(*found);
}

}  // namespace weir
