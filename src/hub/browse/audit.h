// What the gate says of a served store, and of the branches that wait to join it.
#pragma once

#include <mutex>
#include <optional>
#include <string>

#include "base/json.h"
#include "store/store.h"

namespace weir::hub {

// Judging a whole store is slow, so the last ruling is kept. Safe from any thread.
class StoreAudit {
 public:
  // The report of `weir check` for all of `store`. While another thread is long at judging, it is
  // the last one, which names its commit; absent if there is none yet.
  Result<std::optional<Json>> Findings(const store::Store& store);

 private:
  std::timed_mutex turn_;
  std::string judged_;  // under turn_: the commit and the day, since exemptions expire
  std::mutex ruling_mutex_;
  std::optional<Json> ruling_;
};

// {proposals: [{branch, commit, ruling}]}: each unmerged branch that changes the store.
Result<Json> DescribeOpenProposals(const store::Store& base);

}  // namespace weir::hub
