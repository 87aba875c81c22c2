// What can be done with a saved report of `weir check`.
#pragma once

#include "cli/command.h"

namespace weir::cli {

Command ReportCommand();
Command AlertCommand();

}  // namespace weir::cli
