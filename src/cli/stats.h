#pragma once

#include "cli/command.h"

namespace weir::cli {

Command StatsCommand();

}  // namespace weir::cli
