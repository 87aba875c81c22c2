#include "cli/alert_commands.h"
#include "cli/command.h"
#include "cli/declare.h"
#include "cli/deploy_commands.h"
#include "cli/drift.h"
#include "cli/gate_commands.h"
#include "cli/graph_commands.h"
#include "cli/migrate.h"
#include "cli/pii.h"
#include "cli/rules.h"
#include "cli/schema_commands.h"
#include "cli/serve_commands.h"
#include "cli/setup_commands.h"
#include "cli/stats.h"
#include "cli/store_commands.h"
#include "cli/sync.h"
#include "cli/token_commands.h"
#include "cli/validate.h"

namespace weir::cli {

std::vector<Command> AllCommands() {
  std::vector<Command> commands = {
      InspectCommand(),  ConvertCommand(),    CompareCommand(),  MigrateCommand(),
      RulesCommand(),    InitCommand(),       AddCommand(),      ImportCommand(),
      ListCommand(),     ShowCommand(),       CheckCommand(),    ApproveCommand(),
      HooksCommand(),    ArchiveCommand(),    PiiCommand(),      ReportCommand(),
      AlertCommand(),    ServeCommand(),      TokenCommand(),    PlanCommand(),
      DeployCommand(),   SyncCommand(),       DriftCommand(),    LineageCommand(),
      ImpactCommand(),   QueryCommand(),      DeclareCommand(),  StatsCommand(),
      ValidateCommand(), KeygenCommand(),     TokenizeCommand(), DetokenizeCommand(),
      DoctorCommand(),   CompletionCommand(),
  };
  for (Command& command : GraphCommands()) commands.push_back(std::move(command));
  return commands;
}

}  // namespace weir::cli
