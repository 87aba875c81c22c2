#pragma once

#include "cli/command.h"

namespace weir::cli {

Command KeygenCommand();
Command TokenizeCommand();
Command DetokenizeCommand();

}  // namespace weir::cli
