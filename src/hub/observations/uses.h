// When subjects were last used, and how often.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hub/observations/subject_matcher.h"

namespace weir::hub {

struct Use {
  int64_t last_at = 0;  // milliseconds since 1970
  int64_t count = 0;    // 0 if it was never observed

  void Add(const Use& other);
};

// A time in the future counts as now.
Status RecordUse(state::Database& state, const store::Subject& subject, const Use& use);
// Which subjects define it is worked out when uses are loaded, so they may be stored later.
Status RecordUse(state::Database& state, const Dataset& dataset, const Use& use);

// One for each of the matcher's subjects. A name that is in doubt counts for all that it may mean.
Result<std::vector<Use>> LoadUses(state::Database& state, const SubjectMatcher& matcher);

// What a client says of itself.
struct UsageReport {
  std::vector<store::Subject> subjects;
  int64_t used_at = 0;
  std::string application;  // if there is one, it becomes a flow
  bool is_write = false;
};

Status RecordUsage(state::Database& state, const UsageReport& report);

// The one subject that `[:.context:]subject` means.
Result<store::Subject> SubjectCalled(const store::Store& store, std::string_view name);

}  // namespace weir::hub
