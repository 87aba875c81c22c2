#include "cli/import_registry.h"

#include "cli/output.h"
#include "hub/import_registry.h"

namespace weir::cli {
namespace {

using Fate = hub::ImportedVersion::Outcome;

std::string Counted(size_t count, std::string_view noun) {
  return Format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string Refusal(const hub::RegistryImport& done, const std::string& source) {
  std::vector<std::vector<std::string>> rows;
  for (const hub::ImportedVersion& version : done.versions) {
    if (version.outcome != Fate::kClash && version.outcome != Fate::kUnreadable) continue;
    rows.push_back({"", version.outcome == Fate::kClash ? "clash" : "unreadable",
                    Format("{}@{}", version.subject, version.version), Format("id {}", version.id),
                    version.detail});
  }
  return Format("Refused: nothing of {} is imported\n{}", source, Table(rows));
}

std::string Summary(const hub::RegistryImport& done, const std::string& source, bool dry_run) {
  const size_t added = done.Count(Fate::kAdded);
  std::string text = Format(
      "{} has {} in {}: {}\n", source, Counted(done.versions.size(), "version"),
      Counted(done.CountSubjects(), "subject"),
      added == 0 ? "none is new" : Format("{} {}", dry_run ? "would import" : "imported", added));
  std::vector<std::vector<std::string>> rows;
  for (const hub::ImportedVersion& version : done.versions) {
    if (version.outcome != Fate::kDeleted) continue;
    rows.push_back({"", "deleted there", Format("{}@{}", version.subject, version.version)});
  }
  for (const std::string& subject : done.new_modes)
    rows.push_back({"", "new level there", subject});
  return text + Table(rows);
}

}  // namespace

Result<Outcome> RunRegistryImport(const Arguments& arguments, const hub::RegistrySource& source,
                                  const std::vector<std::string>& subjects) {
  if (arguments.Has("--mode"))
    return Invalid("--mode is for a table; a registry's levels are imported");
  const bool dry_run = arguments.Has("--dry-run");
  WEIR_ASSIGN_OR_RETURN(const hub::RegistryImport done,
                        hub::ImportRegistry({.source = source,
                                             .subjects = subjects,
                                             .store = arguments.Value("--store"),
                                             .branch = arguments.Value("--branch"),
                                             .dry_run = dry_run}));
  if (WantsText(arguments)) {
    Print(done.is_refused() ? Refusal(done, source.name) : Summary(done, source.name, dry_run));
  } else {
    PrintReport(arguments, ImportAsJson(done));
  }
  for (const std::string& warning : done.warnings) Warn(warning);
  if (done.Count(Fate::kClash) > 0) {
    Warn(
        "Weir never renumbers. To keep both sides' ids, give this registry a context of its own: "
        "add --context NAME, or 'context: NAME' to its source in weir.yaml");
  }
  if (done.Count(Fate::kUnreadable) > 0) Warn("to go on without a subject, add --exclude SUBJECT");
  return done.is_refused() ? Outcome::kFindings : Outcome::kFine;
}

}  // namespace weir::cli
