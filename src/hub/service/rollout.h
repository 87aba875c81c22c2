// Deploying a server's branch.
#pragma once

#include <optional>
#include <vector>

#include "hub/deploy/deploy.h"
#include "hub/service/submit.h"

namespace weir::hub {

struct Rollout {
  DeployReport report;
  // Of the ids that regions chose, if any were new. It may fail though the regions have the
  // schemas.
  std::optional<Result<Submission>> recorded;
  std::vector<Submission> target_writes;  // of deployed tables, and of topics' subjects
};

Result<Rollout> DeployReleased(const Submitter& by, const DeployOptions& options);

// How the regions alone stand. It only reads.
Result<DeployReport> ReadRegions(Registry& registry, std::function<bool()> interrupted);

}  // namespace weir::hub
