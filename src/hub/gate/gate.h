// The one judge of a change, for the hook, CI and the API alike. It reads only the repository.
#pragma once

#include <cstdint>
#include <ctime>
#include <string>
#include <vector>

#include "policy/common/ruling.h"
#include "store/change.h"

namespace weir::hub {

struct GateOptions {
  // Whom the caller knows to be an author, beside those whom Git names: addresses or logins.
  std::vector<std::string> authors;
  // Judges what is released too. Otherwise the time depends on the change, not on the store.
  bool whole_store = false;
  // The change is not up for merging yet, so an approval that it lacks is only a warning.
  bool is_draft = false;
  // Finds what the change breaks downstream even if no policy asks. If it takes a field away, that
  // reads every subject's metadata, and this machine's observations.
  bool lists_impact = false;
  int64_t now = std::time(nullptr);
};

// Policies, exemptions, modes and approvers are the base's. It fails only if it cannot judge.
Result<policy::Ruling> JudgeChange(const store::Change& change, const GateOptions& options = {});

// Whether approvals are all that keeps the change from passing.
bool AwaitsApproval(const policy::Ruling& ruling);

}  // namespace weir::hub
