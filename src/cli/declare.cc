// The commands that write lineage.json.
#include "cli/declare.h"

#include "cli/output.h"
#include "cli/store_option.h"
#include "policy/report/wording.h"

namespace weir::cli {
namespace {

Result<hub::Flow> FlowOfArguments(const Arguments& arguments, const store::Store& store) {
  hub::Flow flow{
      .kind = arguments.Has("--job") ? hub::Flow::Kind::kJob : hub::Flow::Kind::kApplication,
      .name = arguments.Value("NAME"),
      .type = arguments.Value("--type"),
      .owner = arguments.Value("--owner")};
  for (const std::string& text : arguments.Values("--reads")) {
    WEIR_ASSIGN_OR_RETURN(flow.inputs.emplace_back(),
                          In("--reads", hub::ParseDatasetArgument(store, text)));
  }
  for (const std::string& text : arguments.Values("--writes")) {
    WEIR_ASSIGN_OR_RETURN(flow.outputs.emplace_back(),
                          In("--writes", hub::ParseDatasetArgument(store, text)));
    if (!flow.outputs.back().fields.empty()) return Invalid("--writes takes no fields");
  }
  return flow;
}

Result<Outcome> RunDeclare(const Arguments& arguments) {
  const std::string name = arguments.Value("NAME");
  const bool removes = arguments.Has("--remove");
  if (removes == (arguments.Has("--reads") || arguments.Has("--writes"))) {
    return Invalid("give --reads or --writes, or else --remove");
  }
  const auto operation = [&](store::Writer& writer) -> Result<std::string> {
    if (removes) return hub::WithdrawFlow(name)(writer);
    WEIR_ASSIGN_OR_RETURN(hub::Flow flow, FlowOfArguments(arguments, writer.store()));
    return hub::DeclareFlow(std::move(flow))(writer);
  };
  WEIR_ASSIGN_OR_RETURN(
      const std::optional<std::string> commit,
      hub::CommitDeclaration(arguments.Value("--store"), arguments.Value("--branch"), operation));
  if (!WantsText(arguments)) {
    PrintReport(arguments, Json::Object({{"name", name},
                                         {"result", commit ? "committed" : "unchanged"},
                                         {"commit", commit ? Json(*commit) : Json()}}));
  } else if (commit) {
    Print(Format("{} {} in {:.12}\n", removes ? "Withdrew" : "Declared", name, *commit));
  } else {
    Print(Format("{} is already declared so\n", name));
  }
  return Outcome::kFine;
}

}  // namespace

Result<Outcome> RunDbtImport(const Arguments& arguments, const hub::DbtProject& project) {
  for (const std::string_view option : {"--subject", "--mode"}) {
    if (arguments.Has(option)) return Invalid("{} is not for a dbt manifest", option);
  }
  const bool dry_run = arguments.Has("--dry-run");
  WEIR_ASSIGN_OR_RETURN(const hub::DbtImport done,
                        hub::ImportDbtProject(project, {arguments.Value("--store"),
                                                        arguments.Value("--branch"), dry_run}));
  const auto& [added, changed, removed, unchanged] = done.counts;
  if (!WantsText(arguments)) {
    const Json summary = Json::Object(
        {{"added", added}, {"changed", changed}, {"removed", removed}, {"unchanged", unchanged}});
    PrintReport(arguments, Json::Object({{"project", project.name},
                                         {"summary", summary},
                                         {"commit", done.commit ? Json(*done.commit) : Json()}}));
    return Outcome::kFine;
  }
  std::string ending = dry_run ? "A dry run: nothing is committed" : "Nothing to commit";
  if (done.commit) ending = Format("Committed {:.12}", *done.commit);
  Print(Format("The dbt project {} has {}: {} added, {} changed, {} removed\n{}\n",
               policy::WithoutControls(project.name), policy::Counted(project.flows.size(), "flow"),
               added, changed, removed, ending));
  return Outcome::kFine;
}

Command DeclareCommand() {
  return {.name = "declare",
          .summary = "Commit what an application reads and writes, so that the gate knows of it",
          .example = "weir declare billing --owner payments --reads orders-value=id,amount",
          .options = {{.name = "NAME", .help = "The application", .required = true},
                      {.name = "--reads",
                       .help = "A subject, table:NAME, topic:NAME or api:NAME, and perhaps "
                               "=FIELD,FIELD; may be repeated",
                       .kind = Option::Kind::kRepeated},
                      {.name = "--writes",
                       .help = "The same, without fields",
                       .kind = Option::Kind::kRepeated},
                      {.name = "--owner", .help = "Whom to ask before a change breaks it"},
                      {.name = "--type", .help = "Such as flink or dashboard"},
                      {.name = "--job",
                       .help = "It is a job, which makes what it writes from what it reads",
                       .kind = Option::Kind::kFlag},
                      {.name = "--remove", .help = "Withdraw it", .kind = Option::Kind::kFlag},
                      BranchOption(),
                      StoreOption(),
                      FormatOption()},
          .run = RunDeclare};
}

}  // namespace weir::cli
