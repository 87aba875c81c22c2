// A whole deploy: Iceberg tables, then topics' subjects, then the regions. Each step goes by what
// the one before it has committed, so that a second run finds nothing to do.
#pragma once

#include <functional>

#include "hub/deploy/deploy.h"
#include "hub/registry/registry.h"

namespace weir::hub {

// The branch that is deployed.
class ReleasedBranch {
 public:
  virtual ~ReleasedBranch() = default;

  // Commits an operation, there or on a branch that someone must release. Returns the released
  // store as it is afterwards. `topic` names the change in a few words.
  virtual Result<store::Store> Write(const std::string& topic, const Operation& operation) = 0;
  // For people: "push main", if a write has not reached the released branch.
  virtual std::string HowToRelease() const = 0;
};

// As Deploy, which it ends with, and with the report's `targets`. It needs no regions if there are
// targets. A dry run never calls `branch`.
Result<DeployReport> DeployAll(store::Store store, const Config& config,
                               const DeployOptions& options, ReleasedBranch& branch);

}  // namespace weir::hub
