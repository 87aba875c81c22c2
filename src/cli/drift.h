#pragma once

#include "cli/command.h"

namespace weir::cli {

Command DriftCommand();

}  // namespace weir::cli
