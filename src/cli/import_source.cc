#include "cli/import_source.h"

#include "cli/import_registry.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "hub/discovery/import.h"

namespace weir::cli {
namespace {

Status ApplySourceOptions(const Arguments& arguments, Source& source) {
  for (std::string& glob : arguments.Values("--exclude")) source.exclude.push_back(std::move(glob));
  if (!arguments.Has("--context")) return {};
  const std::string context = arguments.Value("--context");
  WEIR_RETURN_IF_ERROR(In("--context", CheckContextName(context)));
  if (context == "default" && source.connector() != nullptr) {
    return Invalid("--context: the context 'default' is Kafka's");
  }
  std::visit([&](auto& settings) { settings.context = context; }, source.settings);
  return {};
}

std::vector<std::string> PatternsAskedFor(const Arguments& arguments) {
  std::vector<std::string> patterns = arguments.Values("--include");
  if (arguments.Has("--subject")) patterns.push_back(arguments.Value("--subject"));
  return patterns;
}

std::string DiscoveryText(const hub::Discovery& done, bool dry_run) {
  using Found = hub::Discovered::Outcome;
  // A first import would bury what went wrong under thousands of lines. A preview is for reading.
  constexpr size_t kMostNewListed = 20;
  const bool lists_new = dry_run || done.Count(Found::kAdded) <= kMostNewListed;
  std::vector<std::vector<std::string>> rows;
  for (const hub::Discovered& object : done.objects) {
    if (object.outcome == Found::kUnchanged || (object.outcome == Found::kAdded && !lists_new)) {
      continue;
    }
    std::string detail =
        object.detail.empty() ? hub::DifferencesInWords(object.differences) : object.detail;
    if (!object.violations.empty()) detail.insert(0, "BREAKING: ");
    rows.push_back({"", std::string(OutcomeName(object.outcome)), object.subject,
                    object.version == 0 ? "" : Format("v{}", object.version), detail});
  }
  std::string ending = dry_run ? "A dry run: nothing is committed" : "Nothing to commit";
  if (done.commit) ending = Format("Committed {:.12}", *done.commit);
  return Format("{}: {}\n{}{}\n", done.source, done.Summary(), Table(rows), ending);
}

Result<hub::Discovery> ImportWithProgress(hub::DiscoveryRequest request) {
  Progress progress;
  request.progress = [&](std::string_view stage, size_t done, size_t expected) {
    progress.Show(stage,
                  expected == 0 ? 0 : static_cast<double>(done) / static_cast<double>(expected));
  };
  return hub::ImportSource(request);
}

}  // namespace

Result<Outcome> RunSourceImport(const Arguments& arguments, Source source) {
  WEIR_RETURN_IF_ERROR(ApplySourceOptions(arguments, source));
  const std::vector<std::string> asked = PatternsAskedFor(arguments);
  if (source.connector() == nullptr) {
    if (arguments.Has("--adopt")) return Invalid("--adopt is not for a registry");
    WEIR_ASSIGN_OR_RETURN(const hub::RegistrySource registry, hub::AsRegistry(source));
    return RunRegistryImport(arguments, registry, asked.empty() ? source.include : asked);
  }
  const bool dry_run = arguments.Has("--dry-run");
  WEIR_ASSIGN_OR_RETURN(const hub::Discovery done,
                        ImportWithProgress({.source = std::move(source),
                                            .within = asked,
                                            .is_incremental = arguments.Has("--incremental"),
                                            .adopts = arguments.Has("--adopt"),
                                            .mode = ParseMode(arguments.Value("--mode")),
                                            .dry_run = dry_run,
                                            .store = arguments.Value("--store"),
                                            .branch = arguments.Value("--branch")}));
  if (WantsText(arguments)) {
    Print(DiscoveryText(done, dry_run));
  } else {
    PrintReport(arguments, DiscoveryAsJson(done));
  }
  for (const std::string& warning : done.warnings) Warn(warning);
  return done.is_whole() ? Outcome::kFine : Outcome::kFindings;
}

}  // namespace weir::cli
