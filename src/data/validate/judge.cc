#include "data/validate/judge.h"

#include <arrow/record_batch.h>
#include <arrow/type.h>

#include <set>

namespace weir::data {

void Verdicts::Blame(int32_t row, size_t rule, Action action) {
  failures.push_back({row, static_cast<uint32_t>(rule)});
  fates[row] = std::max(fates[row], action == Action::kWarn ? Fate::kWarned : Fate::kHeld);
}

Result<Judge> Judge::Make(const Plan& plan) {
  WEIR_ASSIGN_OR_RETURN(Guard guard, Guard::Make(plan));
  return Judge(plan, std::move(guard));
}

Verdicts Judge::Run(const Batch& batch) {
  Verdicts verdicts{.fates = std::vector<Fate>(batch.rows->num_rows())};
  // A value that did not fit is NULL for the rules only under `warn`, which writes that NULL.
  std::set<std::pair<int64_t, int>> unjudged;
  for (const Unfit& unfit : batch.unfit) {
    if (plan_->on_fail != Action::kWarn) unjudged.emplace(unfit.row, unfit.column);
    verdicts.Blame(static_cast<int32_t>(unfit.row), plan_->rules.size() + unfit.column,
                   plan_->on_fail);
  }
  for (size_t i = 0; i < plan_->columns.size(); ++i) {
    const PlannedColumn& column = plan_->columns[i];
    const Flat flat = Flatten(*batch.rows, column.path);
    const int position = batch.rows->schema()->GetFieldIndex(column.path.front().field);
    Failure last{.row = -1};
    for (const auto [value, index] : guard_.Run(i, encoder_.Encode(flat, column.encoding))) {
      const Failure failure{flat.row(value), static_cast<uint32_t>(index)};
      if (flat.is_hidden(value) || std::exchange(last, failure) == failure) continue;
      if (unjudged.contains({failure.row, position})) continue;
      const PlannedRule& rule = plan_->rules[index];
      if (rule.kind == RuleKind::kTally) {
        verdicts.tallied.push_back(failure.rule);
      } else {
        verdicts.Blame(failure.row, index, rule.action);
      }
    }
  }
  return verdicts;
}

}  // namespace weir::data
