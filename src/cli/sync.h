#pragma once

#include "cli/command.h"

namespace weir::cli {

Command SyncCommand();

}  // namespace weir::cli
