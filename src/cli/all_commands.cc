// ccache:disable
#include "cli/command.h"
#include "cli/schema_commands.h"
#include "cli/store_commands.h"
#include "cli/token_commands.h"
#include "cli/validate.h"
#if __has_include("cli/migrate.h")
#include "cli/migrate.h"
#endif
#if __has_include("cli/rules.h")
#include "cli/rules.h"
#endif
#if __has_include("cli/gate_commands.h")
#include "cli/gate_commands.h"
#endif
#if __has_include("cli/pii.h")
#include "cli/pii.h"
#endif
#if __has_include("cli/alert_commands.h")
#include "cli/alert_commands.h"
#endif
#if __has_include("cli/deploy_commands.h")
#include "cli/deploy_commands.h"
#endif
#if __has_include("cli/serve_commands.h")
#include "cli/serve_commands.h"
#endif

namespace weir::cli {

std::vector<Command> AllCommands() {
  return {
      InspectCommand(),  ConvertCommand(), CompareCommand(),  InitCommand(),
      AddCommand(),      ImportCommand(),  ListCommand(),     ShowCommand(),
      ValidateCommand(), KeygenCommand(),  TokenizeCommand(), DetokenizeCommand(),
#if __has_include("cli/migrate.h")
      MigrateCommand(),
#endif
#if __has_include("cli/rules.h")
      RulesCommand(),
#endif
#if __has_include("cli/gate_commands.h")
      CheckCommand(),    ApproveCommand(), HooksCommand(),    ArchiveCommand(),
#endif
#if __has_include("cli/pii.h")
      PiiCommand(),
#endif
#if __has_include("cli/alert_commands.h")
      ReportCommand(),   AlertCommand(),
#endif
#if __has_include("cli/deploy_commands.h")
      PlanCommand(),     DeployCommand(),
#endif
#if __has_include("cli/serve_commands.h")
      ServeCommand(),    TokenCommand(),
#endif
  };
}

}  // namespace weir::cli
