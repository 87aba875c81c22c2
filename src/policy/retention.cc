#include "policy/retention.h"

#include <algorithm>

#include "schema/parts.h"
#include "schema/values.h"

namespace weir::policy {

Result<std::vector<int>> DueForArchive(const std::vector<const Policy*>& policies,
                                       const store::Store& store, const store::Subject& subject,
                                       std::vector<int> live, int64_t now) {
  constexpr int64_t kMillisPerDay = 86'400'000;
  Retention longest{.keep_versions = 0};
  for (const Policy* policy : policies) {
    if (!policy->retention) continue;
    longest.keep_versions = std::max(longest.keep_versions, policy->retention->keep_versions);
    longest.days = std::max(longest.days, policy->retention->days);
  }
  if (longest.keep_versions == 0) return {};
  size_t due = 0;
  for (; due + longest.keep_versions < live.size(); ++due) {
    if (longest.days == 0) continue;
    // Data was written with a version until the next one came.
    WEIR_ASSIGN_OR_RETURN(const store::Version next, store.Read(subject, live[due + 1]));
    const std::optional<int64_t> since =
        TemporalCount({TimestampType{TimeUnit::kMillis}}, next.metadata["createdAt"].text());
    if (!since || (now * 1000 - *since) / kMillisPerDay < longest.days) break;
  }
  live.resize(due);
  return live;
}

std::string ListVersions(const std::vector<int>& versions) {
  std::vector<std::string> names;
  names.reserve(versions.size());
  for (const int version : versions) names.push_back(Format("v{}", version));
  return ListNames(names);
}

}  // namespace weir::policy
