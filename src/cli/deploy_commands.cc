#include "cli/deploy_commands.h"

#include <algorithm>
#include <csignal>

#include "base/text.h"
#include "cli/output.h"
#include "cli/store_option.h"
#include "hub/deploy/release.h"

namespace weir::cli {
namespace {

using hub::RegionReport;
using hub::SyncState;
using hub::TargetStatus;

volatile std::sig_atomic_t interrupted = 0;

// The first signal lets the run put modes back, and a second of its kind ends it at once.
void CatchSignals() {
  struct sigaction action{};
  action.sa_handler = [](int) { interrupted = 1; };
  action.sa_flags = SA_RESTART | SA_RESETHAND;
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction former{};
    sigaction(number, nullptr, &former);
    if (former.sa_handler != SIG_IGN) sigaction(number, &action, nullptr);  // as under nohup
  }
}

std::string Spaced(std::string_view name) {
  std::string text(name);
  std::ranges::replace(text, '_', ' ');
  return text;
}

std::string Headline(const RegionReport& region) {
  std::vector<std::string> counts;
  for (const SyncState state :
       {SyncState::kInSync, SyncState::kMissing, SyncState::kExtra, SyncState::kConflict}) {
    if (region.Count(state) == 0) continue;
    counts.push_back(Format("{} {}{}", region.Count(state),
                            state == SyncState::kConflict ? "in " : "", Spaced(StateName(state))));
  }
  return Format("{}: {}{}\n", region.name, Spaced(StatusName(region.status())),
                counts.empty() ? "" : Format(" ({})", Join(counts, ", ")));
}

std::string Describe(const RegionReport& region) {
  std::vector<std::vector<std::string>> rows;
  rows.reserve(region.restored_modes.size());
  for (const std::string& subject : region.restored_modes) {
    rows.push_back({"", "restored", subject, "", "an unfinished run had left it in IMPORT mode"});
  }
  for (const hub::SchemaStatus& schema : region.schemas) {
    const bool is_fine = schema.state == SyncState::kInSync;
    if (is_fine && !schema.deployed) continue;
    const bool renumbered = is_fine && region.ids == Region::Ids::kRegistry;
    rows.push_back(
        {"", is_fine ? "deployed" : Spaced(StateName(schema.state)),
         Format("{}@{}", schema.subject, schema.version), Format("id {}", schema.id),
         renumbered ? Format("there version {}, id {}", schema.regional_version, schema.regional_id)
                    : schema.detail});
  }
  return Headline(region) + Table(rows) +
         (region.has_unfinished_run
              ? "  A run has not finished here; 'weir deploy' puts back the modes that it left.\n"
              : "");
}

std::string Describe(const TargetStatus& target) {
  const bool is_fine = target.state == TargetStatus::State::kInSync;
  std::vector<std::vector<std::string>> rows;
  rows.reserve(target.changes.size() + target.notes.size());
  for (const std::string& change : target.changes) rows.push_back({"", change});
  for (const std::string& note : target.notes) rows.push_back({"", note});
  const std::string headline =
      Format("{} {}: {} (from {}@{})", Spaced(KindName(target.kind)), target.name,
             is_fine && target.deployed ? "deployed" : Spaced(StateName(target.state)),
             target.subject, target.version);
  return Table({{headline}}) + Table(rows) + target.ddl;
}

void Present(const Arguments& arguments, const hub::Release& release) {
  constexpr size_t kShortId = 10;
  const std::optional<std::string> record = release.record.value_or(std::nullopt);
  for (const std::string& warning : release.warnings) Warn(warning);
  if (!WantsText(arguments)) {
    Json report = ReportAsJson(release.report);
    report.Add("releasedCommit", release.commit);
    report.Add("commit", record ? Json(*record) : Json());
    report.Add("targetCommits", StringList(release.target_commits));
    PrintReport(arguments, report);
    return;
  }
  if (const std::vector<std::string>& unrouted = release.report.unrouted; !unrouted.empty()) {
    Warn(Format("no deployment rule matches {}{}", unrouted.front(),
                unrouted.size() == 1 ? "" : Format(" and {} more", unrouted.size() - 1)));
  }
  for (const std::string& pattern : release.report.unused_rules) {
    Warn(Format("the deployment rule '{}' matches no subject", pattern));
  }
  Print(Format("From {} at {}\n", release.revision, release.commit.substr(0, kShortId)));
  for (const TargetStatus& target : release.report.targets) Print(Describe(target));
  for (const std::string& commit : release.target_commits) {
    Print(Format("Recorded that in commit {}\n", commit.substr(0, kShortId)));
  }
  for (const RegionReport& region : release.report.regions) Print(Describe(region));
  if (record)
    Print(Format("Recorded the regions' ids in commit {}\n", record->substr(0, kShortId)));
}

Result<Outcome> Run(const Arguments& arguments, bool dry_run) {
  if (!dry_run) CatchSignals();
  WEIR_ASSIGN_OR_RETURN(
      const hub::Release release,
      hub::DeployRelease({.store = arguments.Value("--store"),
                          .branch = arguments.Value("--branch"),
                          .options = {.regions = arguments.Values("--region"),
                                      .dry_run = dry_run,
                                      .interrupted = [] { return interrupted != 0; },
                                      .drop_columns = arguments.Values("--drop-column")}}));
  Present(arguments, release);

  std::vector<std::string> errors;
  // No deploy removes what is extra, so that alone does not fail one.
  bool has_findings = dry_run && !release.report.in_sync();
  for (const RegionReport& region : release.report.regions) {
    if (!region.error.empty()) errors.push_back(Format("{}: {}", region.name, region.error));
    has_findings |= region.Count(SyncState::kMissing) + region.Count(SyncState::kConflict) > 0;
  }
  for (const TargetStatus& target : release.report.targets) {
    has_findings |= target.is_behind();
    if (target.state != TargetStatus::State::kFailed) continue;
    errors.push_back(Format("{}: {}", target.name, target.notes.back()));
  }
  if (!release.record) {
    errors.push_back("the regions' ids are not recorded yet: " + release.record.error().message);
  }
  if (!errors.empty()) return Fail(ErrorKind::kIo, "{}", Join(errors, "\nweir: "));
  return has_findings ? Outcome::kFindings : Outcome::kFine;
}

Option RegionOption() {
  return {.name = "--region",
          .help = "Only this region; may be repeated",
          .kind = Option::Kind::kRepeated};
}

Option DropColumnOption() {
  return {.name = "--drop-column",
          .help = "Let an Iceberg table lose this column: TABLE.COLUMN; may be repeated",
          .kind = Option::Kind::kRepeated};
}

}  // namespace

Command PlanCommand() {
  return {.name = "plan",
          .summary = "Show how registries and tables differ from the main branch",
          .example = "weir plan --region eu",
          .options = {RegionOption(), DropColumnOption(), StoreOption(), FormatOption()},
          .run = [](const Arguments& arguments) { return Run(arguments, true); }};
}

Command DeployCommand() {
  return {
      .name = "deploy",
      .summary = "Give registries and tables what they lack of the main branch",
      .example = "weir deploy --region eu",
      .options =
          {RegionOption(),
           DropColumnOption(),
           {.name = "--dry-run", .help = "The same as 'weir plan'", .kind = Option::Kind::kFlag},
           {.name = "--branch", .help = "Make its commits on this branch, and not the current one"},
           StoreOption(),
           FormatOption()},
      .run = [](const Arguments& arguments) { return Run(arguments, arguments.Has("--dry-run")); }};
}

}  // namespace weir::cli
