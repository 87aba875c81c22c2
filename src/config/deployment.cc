#include "config/deployment.h"

namespace weir {

Result<DeploymentSettings> ParseDeploymentSettings(const Json& /*root*/) { return {}; }

}  // namespace weir
