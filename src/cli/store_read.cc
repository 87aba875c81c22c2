// list and show.
#include <algorithm>

#include "base/text.h"
#include "cli/output.h"
#include "cli/store_commands.h"
#include "cli/store_option.h"
#include "hub/browse_store.h"
#include "hub/service/released.h"

namespace weir::cli {
namespace {

using Rows = std::vector<std::vector<std::string>>;

const std::vector<Json>& BreakingChanges(const store::Version& version) {
  return version.metadata["breakingChanges"].items();
}

Json ListReport(const std::vector<store::Version>& latest) {
  Json subjects = Json::Array();
  for (const store::Version& version : latest) subjects.Push(hub::DescribeSubject(version));
  return Json::Object({{"subjects", std::move(subjects)}});
}

std::string ListText(const std::vector<store::Version>& latest) {
  Rows rows = {{"SUBJECT", "CONTEXT", "VERSION", "ID", "FORMAT", "MODE"}};
  for (const store::Version& version : latest) {
    const store::Subject& subject = version.subject;
    rows.push_back({subject.name, subject.context, std::to_string(version.number),
                    std::to_string(version.id), version.format, subject.mode,
                    BreakingChanges(version).empty() ? "" : "breaking"});
  }
  return Table(rows);
}

std::string ShowText(const store::Version& version) {
  const store::Subject& subject = version.subject;
  Rows rows = {{"subject", subject.DisplayName()},
               {"version", Format("{} of {}", version.number, subject.versions.back())},
               {"id", std::to_string(version.id)},
               {"mode", subject.mode},
               {"file", version.path}};
  if (const Json& location = version.metadata["sourceInfo"]["location"]; location.is_string()) {
    rows.push_back({"source", location.text()});
  }
  if (!std::ranges::contains(subject.LiveVersions(), version.number)) {
    rows.push_back({"state", "archived or deleted"});
  }
  for (const auto& [name, target] : version.dependencies) {
    const bool is_near = target.context == subject.context;
    rows.push_back({"uses", Format("{} from {}", name,
                                   store::ToString({is_near ? std::nullopt : target.context,
                                                    target.subject, target.version}))});
  }
  for (const Json& change : BreakingChanges(version)) {
    rows.push_back({"breaks", Format("v{}: {}: {}", change["version"].text(),
                                     change["field"].text(), change["detail"].text())});
  }
  return Format("{}\n{}\n", Table(rows), Trim(version.text));
}

Result<Outcome> RunList(const Arguments& arguments) {
  WEIR_ASSIGN_OR_RETURN(const auto latest, hub::ListSubjects(arguments.Value("--store")));
  if (WantsText(arguments)) {
    Print(ListText(latest));
  } else {
    PrintReport(arguments, ListReport(latest));
  }
  return Outcome::kFine;
}

Result<store::Version> ChosenVersion(const Arguments& arguments) {
  const std::string store = arguments.Value("--store");
  if (arguments.Has("SUBJECT") == arguments.Has("--id")) return Invalid("give SUBJECT or --id");
  if (arguments.Has("SUBJECT")) return hub::FindVersion(store, arguments.Value("SUBJECT"));
  const std::optional<int> id = store::ParsePositive(arguments.Value("--id"));
  if (!id) return Invalid("--id: '{}' is no schema id", arguments.Value("--id"));
  return hub::FindVersionById(store, *id);
}

Result<Outcome> RunShow(const Arguments& arguments) {
  WEIR_ASSIGN_OR_RETURN(const store::Version version, ChosenVersion(arguments));
  if (WantsText(arguments)) {
    Print(ShowText(version));
  } else {
    PrintReport(arguments, hub::DescribeVersion(version));
  }
  return Outcome::kFine;
}

}  // namespace

Command ListCommand() {
  return {.name = "list",
          .summary = "List the store's subjects, each with its latest version",
          .example = "weir list --format json",
          .options = {StoreOption(), FormatOption()},
          .run = RunList};
}

Command ShowCommand() {
  return {
      .name = "show",
      .summary = "Show a stored version and its schema",
      .example = "weir show orders-value@2",
      .options = {{.name = "SUBJECT", .help = "[:.context:]subject[@version]"},
                  {.name = "--id", .help = "Instead, the version that first had this schema id"},
                  StoreOption(),
                  FormatOption()},
      .run = RunShow};
}

}  // namespace weir::cli
