#pragma once

#include "base/json.h"
#include "base/result.h"

namespace weir {

struct DeploymentSettings {};

// `root` is all of weir.yaml.
Result<DeploymentSettings> ParseDeploymentSettings(const Json& root);

}  // namespace weir
