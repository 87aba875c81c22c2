#include "guard/guard.h"

namespace weir {

Result<Guard> Guard::Make(const Plan& plan) {
  Guard guard;
  guard.columns_.resize(plan.columns.size());
  for (size_t i = 0; i < plan.rules.size(); ++i) {
    const PlannedRule& rule = plan.rules[i];
    if (rule.kind != RuleKind::kRow && rule.kind != RuleKind::kTally) continue;
    Result<Check> check = CompileCheck(rule.test, plan.columns[rule.input]);
    if (!check) return CannotRun(rule, rule.column, check.error().message);
    guard.columns_[rule.input].push_back({i, *std::move(check)});
  }
  return guard;
}

std::vector<Violation> Guard::Run(size_t column, const ColumnView& values) {
  std::vector<Violation> violations;
  std::vector<size_t> failed;
  for (auto& [rule, check] : columns_[column]) {
    failed.clear();
    check(values, failed);
    for (const size_t value : failed) violations.push_back({value, rule});
  }
  return violations;
}

}  // namespace weir
