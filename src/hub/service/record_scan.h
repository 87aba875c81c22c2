// A server's commit of what a source has.
#pragma once

#include <string>

#include "hub/discovery/read_source.h"
#include "hub/registry/registry.h"

namespace weir::hub {

struct RecordedScan {
  Discovery discovery;
  std::string branch;  // empty unless the served one is protected, and the commit is a proposal
};

// The source has already changed, so no policy or contract keeps it out; `weir check --all` says
// which it breaks. Fails only if the commit would leave the store unsound.
Result<RecordedScan> CommitScan(Registry& registry, const store::Author& author,
                                const std::string& source, const Recording& recording);

}  // namespace weir::hub
