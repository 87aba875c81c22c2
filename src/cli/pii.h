#pragma once

#include "cli/command.h"

namespace weir::cli {

Command PiiCommand();

}  // namespace weir::cli
