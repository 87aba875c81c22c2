// Each way in which a reader can fail to read a writer's data.
#pragma once

#include <string_view>

#include "compare/common/mode.h"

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
};

// "missing_default". Users' scripts match it.
std::string_view RuleId(BreakRule rule);
// What to do about a change that breaks the rule with this id.
std::string_view Advice(std::string_view rule_id, Direction direction);

}  // namespace weir
