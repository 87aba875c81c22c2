#pragma once

#include "cli/command.h"

namespace weir::cli {

Command ValidateCommand();

}  // namespace weir::cli
