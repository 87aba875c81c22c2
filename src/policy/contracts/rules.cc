#include "policy/contracts/rules.h"

#include <array>
#include <utility>

#include "policy/contracts/judge.h"

namespace weir::policy {
namespace {

using enum Severity;

struct Row {
  std::string_view id;
  Severity severity;
  std::string_view summary;
};

// clang-format off
constexpr auto kContractRules = std::to_array<Row>({
    {"contract_removed", kError, "A contract, or one of its objects, is gone"},
    {"contract_object_added", kWarning, "A contract of one object now has several"},
    {"protection_removed", kError, "A protected column is no longer protected"},
    {"protection_changed", kError, "A column's method, key or options give other tokens"},
    {"protection_added", kWarning, "A column that held clear values is now protected"},
    {"contract_rule_added", kWarning, "A new rule can fail rows that pass today"},
    {"contract_rule_tightened", kWarning, "A changed rule can fail rows that pass today"},
    {"contract_type_changed", kWarning, "A property has another type"},
    {"contract_on_fail_changed", kWarning, "Something else happens to rows that fail"},
    {"contract_max_failed_changed", kWarning, "Another share of a write's rows may fail"},
    {"contract_table_mismatch", kError, "A contract does not fit its table's schema"},
    {"contract_rule_cannot_run", kError, "A rule cannot be run, which refuses every write"},
    {"token_does_not_fit", kError, "A token cannot fit its column"},
    {"token_may_not_fit", kWarning, "The tokens of long values may not fit their column"},
    {"ff1_domain_too_small", kError, "FF1 can protect none of the values that a column allows"},
    {"ff1_values_refused", kWarning, "FF1 cannot protect some of the values that a column allows"},
});
// clang-format on
static_assert(kContractRules.size() == std::to_underlying(ContractRule::kFf1Partial) + 1);

}  // namespace

Objection Raise(ContractRule rule, int line, std::string_view field, std::string message) {
  const Row& row = kContractRules[std::to_underlying(rule)];
  return {.rule = std::string(row.id),
          .severity = row.severity,
          .line = line,
          .field = std::string(field),
          .message = std::move(message)};
}

std::span<const RuleSummary> ContractRules() {
  static const std::vector<RuleSummary> kSummaries = [] {
    std::vector<RuleSummary> summaries;
    summaries.reserve(kContractRules.size());
    for (const Row& row : kContractRules)
      summaries.push_back({std::string(row.id), std::string(row.summary)});
    return summaries;
  }();
  return kSummaries;
}

}  // namespace weir::policy
