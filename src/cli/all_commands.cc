#include "cli/command.h"
#include "cli/schema_commands.h"

namespace weir::cli {

std::vector<Command> AllCommands() {
  return {
      InspectCommand(),
      ConvertCommand(),
      CompareCommand(),
  };
}

}  // namespace weir::cli
