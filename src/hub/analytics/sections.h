// The parts of the report. Private to this folder.
#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "hub/analytics/analytics.h"
#include "hub/observations/subject_matcher.h"

namespace weir::hub::analytics {

struct Sources {
  const AnalyticsRequest& request;
  const Census& census;
  const SubjectMatcher& matcher;   // of the census's subjects
  const std::vector<Flow>& flows;  // declared and observed, matched, one of each name
  state::Database& state;
  int64_t now = 0;
  int64_t first_day = 0;  // since 1970

  // Its place among the request's days, if it is one of them.
  std::optional<size_t> PlaceOfDay(int64_t day) const;
  // {subject, context, platform}
  Json SubjectAt(size_t place) const;
};

// A figure that is `count` in the request's days, for seven days.
Json PerWeek(int64_t count, const Sources& sources);
// Null if `whole` is 0.
Json Percent(int64_t part, int64_t whole);

// Leaves the first `limit` by `key`, in its order.
template <typename T, typename Key>
void KeepFirst(std::vector<T>& items, size_t limit, const Key& key) {
  const auto end = items.begin() + static_cast<std::ptrdiff_t>(std::min(limit, items.size()));
  std::ranges::partial_sort(items, end, {}, key);
  items.erase(end, items.end());
}

Json Platforms(const Sources& sources);
Json Evolution(const Sources& sources);
Result<Json> Breaks(const Sources& sources);

Result<Json> Usage(const Sources& sources);
Result<Json> Coverage(const Sources& sources);
// By how many datasets they have on that side.
Json TopFlows(const Sources& sources, std::vector<Dataset> Flow::* side);

Result<Json> Quality(const Sources& sources);

}  // namespace weir::hub::analytics
