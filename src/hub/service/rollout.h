// Deploying a server's branch.
#pragma once

#include <optional>

#include "hub/deploy/deploy.h"
#include "hub/service/submit.h"

namespace weir::hub {

struct Rollout {
  DeployReport report;
  // Of the ids that regions chose, if any were new. It may fail though the regions have the
  // schemas.
  std::optional<Result<Submission>> recorded;
};

Result<Rollout> DeployReleased(const Submitter& by, const DeployOptions& options);

}  // namespace weir::hub
