#pragma once

#include "cli/command.h"

namespace weir::cli {

Command RulesCommand();

}  // namespace weir::cli
