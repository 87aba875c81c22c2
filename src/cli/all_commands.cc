#include "cli/command.h"

namespace weir::cli {

std::vector<Command> AllCommands() { return {}; }

}  // namespace weir::cli
