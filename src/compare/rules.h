// Each way in which a reader can fail to read a writer's data, where the model tells the verdict.
#pragma once

#include <span>
#include <string_view>

#include "compare/common/mode.h"
#include "compare/common/rule.h"

namespace weir {

enum class BreakRule {
  kMissingDefault,
  kNullNotAllowed,
  kTypeMismatch,
  kTypeNarrowed,
  kMeaningChanged,
  kEncodingChanged,
  kNameMismatch,
  kMissingSymbol,
  kMissingBranch,
  kConstraintTightened,
  kTypeMissing,
  kPromotionNotAllowed,
  kMapKeyChanged,
  kInitialDefaultChanged,
};

// In the order of BreakRule.
std::span<const CompatibilityRule> ModelRules();
const CompatibilityRule& RuleOf(BreakRule rule);

// What to do about a change that breaks `rule`.
std::string_view Advice(const CompatibilityRule& rule, Direction direction);
// The same by id, among these rules and then the judges'. Since two sets may share an id, prefer
// Break::advice.
std::string_view Advice(std::string_view rule_id, Direction direction);

}  // namespace weir
