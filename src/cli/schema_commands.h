#pragma once

#include "cli/command.h"

namespace weir::cli {

Command InspectCommand();
Command ConvertCommand();
Command CompareCommand();

}  // namespace weir::cli
