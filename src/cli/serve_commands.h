#pragma once

#include "cli/command.h"

namespace weir::cli {

Command ServeCommand();
Command TokenCommand();

}  // namespace weir::cli
