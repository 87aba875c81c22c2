#include "cli/sync.h"

#include <algorithm>
#include <ranges>

#include "base/text.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "cli/store_option.h"
#include "hub/sync/sync.h"

namespace weir::cli {
namespace {

namespace sync = hub::sync;

template <typename Choice>
std::optional<Choice> ChoiceOf(std::span<const std::string_view> names, const std::string& given) {
  const auto found = std::ranges::find(names, ToLower(given));
  return found == names.end() ? std::nullopt
                              : std::optional(static_cast<Choice>(found - names.begin()));
}

std::string SyncText(const sync::Report& report) {
  std::vector<std::vector<std::string>> rows;
  std::string scripts;
  for (const sync::Synced& table : report.tables) {
    const std::string outcome(OutcomeName(table.outcome));
    rows.push_back({"", outcome, table.table,
                    table.version == 0 ? "" : Format("v{}", table.version), table.detail});
    if (table.statements.empty()) continue;
    scripts += '\n' + Table({{Format("-- {}: {}", table.table, outcome)}});
    for (const std::string& statement : table.statements) {
      const std::string text = statement + ';';
      for (const auto line : std::views::split(text, '\n'))
        scripts += Table({{std::string(std::string_view(line))}});
    }
  }
  std::string ending = report.dry_run ? "A dry run: nothing is changed" : "Nothing to commit";
  if (report.commit) ending = Format("Committed {:.12}", *report.commit);
  return Format("{}: {}\n{}{}{}{}\n", report.source, report.Summary(), Table(rows), scripts,
                scripts.empty() ? "" : "\n", ending);
}

Result<sync::Report> SyncWithProgress(const Arguments& arguments) {
  Progress progress;
  const auto show = [&](std::string_view stage, size_t done, size_t expected) {
    progress.Show(stage,
                  static_cast<double>(done) / static_cast<double>(std::max<size_t>(expected, 1)));
    return Status();
  };
  return sync::SyncWorkingTree(
      arguments.Value("--store"), arguments.Value("SOURCE"),
      {.flow = ChoiceOf<sync::Flow>(sync::kFlowNames, arguments.Value("--direction"))
                   .value_or(sync::Flow::kBoth),
       .prefer = ChoiceOf<sync::Side>(sync::kSideNames, arguments.Value("--prefer")),
       .allows_drop = arguments.Has("--allow-drop"),
       .dry_run = arguments.Has("--dry-run"),
       .within = arguments.Values("--include"),
       .progress = show});
}

Result<Outcome> RunSync(const Arguments& arguments) {
  WEIR_ASSIGN_OR_RETURN(const sync::Report report, SyncWithProgress(arguments));
  if (WantsText(arguments)) {
    Print(SyncText(report));
  } else {
    PrintReport(arguments, ReportAsJson(report));
  }
  for (const std::string& warning : report.warnings) Warn(warning);
  return report.is_settled() ? Outcome::kFine : Outcome::kFindings;
}

}  // namespace

Command SyncCommand() {
  using Kind = Option::Kind;
  return {
      .name = "sync",
      .summary = "Bring Unity Catalog and the store together, in both directions",
      .example = "weir sync lakehouse --dry-run",
      .options =
          {{.name = "SOURCE", .help = "A unity-catalog source of weir.yaml", .required = true},
           {.name = "--dry-run", .help = "Show the plan, and change nothing", .kind = Kind::kFlag},
           {.name = "--direction",
            .help = "Only from the source to Git (pull), or only from Git to it (push)",
            .choices = {sync::kFlowNames.begin(), sync::kFlowNames.end()}},
           {.name = "--prefer",
            .help = "The side that wins where both have changed",
            .choices = {sync::kSideNames.begin(), sync::kSideNames.end()}},
           {.name = "--allow-drop",
            .help = "Drop tables, columns and tags where Git has",
            .kind = Kind::kFlag},
           {.name = "--include",
            .help = "Only tables that match this pattern",
            .kind = Kind::kRepeated},
           StoreOption(),
           FormatOption()},
      .run = RunSync};
}

}  // namespace weir::cli
