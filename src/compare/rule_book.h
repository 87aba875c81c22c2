// Every rule that a comparison can report, for `weir rules` and for docs/rules.md.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/result.h"
#include "compare/common/rule.h"

namespace weir {

struct RuleSet {
  std::string_view name;  // "general", or the format of a Judge
  std::string scope;      // the pairs of schemas that it judges, in one sentence
  std::vector<CompatibilityRule> rules;
};

// All of them, or only the rules with the id `wanted`, or the set of that name.
Result<std::vector<RuleSet>> RuleBook(std::string_view wanted = "");

Json RulesReport(std::span<const RuleSet> sets);
std::string RulesMarkdown(std::span<const RuleSet> sets);

}  // namespace weir
