#pragma once

#include "cli/command.h"

namespace weir::cli {

Command DoctorCommand();
Command CompletionCommand();

}  // namespace weir::cli
