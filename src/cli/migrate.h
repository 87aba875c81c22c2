#pragma once

#include "cli/command.h"

namespace weir::cli {

Command MigrateCommand();

}  // namespace weir::cli
