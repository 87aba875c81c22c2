#pragma once

#include "cli/command.h"

namespace weir::cli {

Command CheckCommand();
Command ApproveCommand();
Command HooksCommand();
Command ArchiveCommand();

}  // namespace weir::cli
