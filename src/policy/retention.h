#pragma once

#include <cstdint>
#include <vector>

#include "config/policies.h"
#include "store/store.h"

namespace weir::policy {

// Which of `live`, a subject's versions in ascending order, every retention among `policies` lets
// go at `now`, in seconds since 1970. None if no policy has one, and never the latest.
Result<std::vector<int>> DueForArchive(const std::vector<const Policy*>& policies,
                                       const store::Store& store, const store::Subject& subject,
                                       std::vector<int> live, int64_t now);

// "v1, v2, v3".
std::string ListVersions(const std::vector<int>& versions);

}  // namespace weir::policy
