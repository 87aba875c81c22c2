#include "cli/command.h"
#include "cli/schema_commands.h"
#include "cli/store_commands.h"
#include "cli/token_commands.h"
#include "cli/validate.h"

namespace weir::cli {

std::vector<Command> AllCommands() {
  return {
      InspectCommand(),  ConvertCommand(), CompareCommand(),  InitCommand(),
      AddCommand(),      ImportCommand(),  ListCommand(),     ShowCommand(),
      ValidateCommand(), KeygenCommand(),  TokenizeCommand(), DetokenizeCommand(),
  };
}

}  // namespace weir::cli
