#pragma once

#include "cli/command.h"

namespace weir::cli {

Command InitCommand();
Command AddCommand();
Command ImportCommand();
Command ListCommand();
Command ShowCommand();

}  // namespace weir::cli
