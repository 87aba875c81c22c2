#pragma once

#include <vector>

#include "cli/command.h"

namespace weir::cli {

Command LineageCommand();
Command ImpactCommand();
Command QueryCommand();

// `weir graph` and those beneath it.
std::vector<Command> GraphCommands();

}  // namespace weir::cli
