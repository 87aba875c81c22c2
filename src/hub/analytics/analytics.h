// The report of `weir stats` and GET /analytics; docs/analytics.md defines each figure.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

#include "base/json.h"
#include "hub/analytics/census.h"
#include "state/database.h"

namespace weir::hub {

struct AnalyticsRequest {
  size_t days = 30;         // today is the last of them
  size_t unused_days = 90;  // after which a subject is dead
  size_t limit = 10;        // of each ranking
  std::string table;        // a glob of the tables whose quality is wanted; if empty, all
};

Result<Json> Analyze(const store::Store& store, state::Database& state, CensusCache& cache,
                     const AnalyticsRequest& request);

// The same for a command, which finds the store and its state.
Result<Json> AnalyzeStore(const std::filesystem::path& folder, const AnalyticsRequest& request);

}  // namespace weir::hub
