#include "cli/gate_commands.h"

#include <iostream>

#include "cli/output.h"
#include "cli/store_option.h"
#include "hub/archive.h"
#include "hub/check.h"
#include "hub/gate/approvals.h"
#include "hub/hooks.h"
#include "io/file.h"
#include "policy/report/report.h"
#include "policy/retention.h"

namespace weir::cli {
namespace {

using Extent = store::ChangeRequest::Extent;

Option BaseOption() {
  return {.name = "--base", .help = "The revision to judge against; by default the main branch"};
}

// An unset variable in a CI script must not turn into another check.
Result<std::string> Revision(const Arguments& arguments, std::string_view option) {
  if (arguments.Has(option) && arguments.Value(option).empty()) {
    return Invalid("{} needs a revision", option);
  }
  return arguments.Value(option);
}

Result<hub::CheckRequest> CheckRequestOf(const Arguments& arguments) {
  hub::CheckRequest request{.change = {.folder = arguments.Value("--store")},
                            .options = {.authors = arguments.Values("--author")},
                            .fix = arguments.Has("--fix")};
  WEIR_ASSIGN_OR_RETURN(request.change.base, Revision(arguments, "--base"));
  WEIR_ASSIGN_OR_RETURN(request.change.head, Revision(arguments, "--head"));
  if (arguments.Has("--head") && (arguments.Has("--staged") || request.fix)) {
    return Invalid("--head goes with neither --staged nor --fix");
  }
  if (arguments.Has("--staged")) {
    request.change.extent = Extent::kStaged;
    request.options.is_draft = true;
  } else if (!arguments.Has("--base") && !arguments.Has("--head")) {
    request.change.extent = Extent::kSaved;
    request.options.whole_store = true;
  }
  request.options.lists_impact = true;
  if (arguments.Has("--all")) request.options.whole_store = true;
  return request;
}

Result<Outcome> RunCheck(const Arguments& arguments) {
  WEIR_ASSIGN_OR_RETURN(const hub::CheckRequest request, CheckRequestOf(arguments));
  WEIR_ASSIGN_OR_RETURN(const hub::Checked checked, hub::CheckChange(request));
  for (const std::string& mend : checked.mends) std::cerr << Table({{mend}});
  if (!checked.mends.empty()) {
    std::cerr << (checked.commit ? Format("Committed as {:.12}.\n", *checked.commit)
                                 : "The mended files are staged.\n");
  }
  Print(policy::Render(checked.ruling, arguments.Value("--format")));
  if (arguments.Has("--save")) {
    WEIR_RETURN_IF_ERROR(
        WriteFileAtomically(arguments.Value("--save"), policy::Render(checked.ruling, "json")));
  }
  return checked.ruling.passed() ? Outcome::kFine : Outcome::kFindings;
}

Result<Outcome> RunApprove(const Arguments& arguments) {
  hub::ApproveRequest request{.store = arguments.Value("--store"),
                              .targets = arguments.Values("TARGET"),
                              .key = arguments.Value("--key"),
                              .stage = arguments.Value("--stage"),
                              .branch = arguments.Value("--branch")};
  WEIR_ASSIGN_OR_RETURN(request.base, Revision(arguments, "--base"));
  WEIR_ASSIGN_OR_RETURN(const hub::Approved approved, hub::Approve(request));
  Json items = Json::Array();
  for (const auto& [label, stage, hash] : approved.items) {
    items.Push(Json::Object({{"target", label}, {"stage", stage}, {"hash", hash}}));
    if (!WantsText(arguments)) continue;
    Print(Table({{Format("{} approved {} for the stage '{}'", approved.approver, label, stage)}}));
  }
  if (!WantsText(arguments)) {
    PrintReport(arguments, Json::Object({{"approver", approved.approver},
                                         {"approvals", std::move(items)},
                                         {"commit", approved.commit}}));
  }
  return Outcome::kFine;
}

Result<Outcome> RunHooks(const Arguments& arguments) {
  const bool install = arguments.Value("ACTION") == "install";
  const std::string store = arguments.Value("--store");
  WEIR_ASSIGN_OR_RETURN(const auto hooks, install
                                              ? hub::InstallHooks(store, arguments.Value("--base"))
                                              : hub::UninstallHooks(store));
  for (const std::string& hook : hooks)
    Print(Format("{} {}\n", install ? "Wrote" : "Removed", hook));
  if (hooks.empty()) Print("No hook is Weir's\n");
  return Outcome::kFine;
}

Result<Outcome> RunArchive(const Arguments& arguments) {
  const bool dry_run = arguments.Has("--dry-run");
  WEIR_ASSIGN_OR_RETURN(
      const hub::Archived archived,
      hub::ArchiveVersions({arguments.Value("--store"), arguments.Value("--branch"), dry_run}));
  std::string text = archived.items.empty() ? "No version is due\n" : "";
  Json items = Json::Array();
  for (const auto& [subject, versions] : archived.items) {
    text += Format("{} {} of {}\n", dry_run ? "Would archive" : "Archived",
                   policy::ListVersions(versions), subject.DisplayName());
    items.Push(Json::Object({{"subject", subject.name},
                             {"context", subject.context},
                             {"versions", Json::Array({versions.begin(), versions.end()})}}));
  }
  if (WantsText(arguments)) {
    Print(text);
  } else {
    PrintReport(arguments, Json::Object({{"archived", std::move(items)},
                                         {"commit", archived.commit ? *archived.commit : Json()}}));
  }
  return Outcome::kFine;
}

}  // namespace

Command CheckCommand() {
  return {
      .name = "check",
      .summary = "Judge staged files, a branch, or without options the whole store as it is saved",
      .example = "weir check --base origin/main --format markdown",
      .options = {{.name = "--staged",
                   .help = "Judge what the next commit would hold",
                   .kind = Option::Kind::kFlag},
                  {.name = "--base", .help = "Judge the branch's commits against this revision"},
                  {.name = "--head", .help = "Judge this revision instead of HEAD"},
                  {.name = "--all",
                   .help = "Judge the released versions too",
                   .kind = Option::Kind::kFlag},
                  {.name = "--fix",
                   .help = "First renumber what clashes, and complete bare schema files",
                   .kind = Option::Kind::kFlag},
                  {.name = "--author",
                   .help = "The address or login of an author, who then cannot approve",
                   .kind = Option::Kind::kRepeated},
                  {.name = "--format",
                   .help = "The report's",
                   .choices = policy::ReportFormats(),
                   .default_value = "text"},
                  {.name = "--save",
                   .help = "Also write it as JSON here, for 'weir report' and 'weir alert'"},
                  StoreOption()},
      .run = RunCheck};
}

Command ApproveCommand() {
  return {
      .name = "approve",
      .summary = "Sign a branch's versions and contracts with your SSH key, and commit that",
      .example = "weir approve orders-value@2 --key ~/.ssh/id_ed25519",
      .options = {{.name = "TARGET",
                   .help = "subject[@version], or a contract; by default all that waits for you",
                   .kind = Option::Kind::kRepeated},
                  {.name = "--key",
                   .help = "Your private key, or its .pub file if an agent holds it",
                   .required = true},
                  {.name = "--stage", .help = "By default the first that waits for you"},
                  BaseOption(),
                  BranchOption(),
                  StoreOption(),
                  FormatOption()},
      .run = RunApprove};
}

Command HooksCommand() {
  return {.name = "hooks",
          .summary = "Have Git run 'weir check --staged' before each commit",
          .example = "weir hooks install",
          .options = {{.name = "ACTION", .required = true, .choices = {"install", "uninstall"}},
                      BaseOption(),
                      StoreOption()},
          .run = RunHooks};
}

Command ArchiveCommand() {
  return {.name = "archive",
          .summary = "Archive the versions that retention policies let go; their ids still resolve",
          .example = "weir archive --branch retention",
          .options = {{.name = "--dry-run", .help = "Only say which", .kind = Option::Kind::kFlag},
                      BranchOption(),
                      StoreOption(),
                      FormatOption()},
          .run = RunArchive};
}

}  // namespace weir::cli
