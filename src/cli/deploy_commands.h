#pragma once

#include "cli/command.h"

namespace weir::cli {

Command PlanCommand();
Command DeployCommand();

}  // namespace weir::cli
