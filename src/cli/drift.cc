#include "cli/drift.h"

#include <algorithm>

#include "cli/output.h"
#include "cli/store_option.h"
#include "compare/report.h"
#include "hub/drift/check.h"
#include "policy/report/wording.h"

namespace weir::cli {
namespace {

using hub::Drift;

std::string DriftStatusInWords(Drift::Status status) {
  std::string words(DriftStatusName(status));
  std::ranges::replace(words, '_', ' ');
  return words;
}

std::string DriftLines(const Drift& drift, const std::string& title) {
  std::string text = Table({{"", Format("{}: {}{}{}{}", title, DriftStatusInWords(drift.status),
                                        drift.is_breaking ? ", breaking" : "",
                                        drift.detail.empty() ? "" : ": ", drift.detail)}});
  std::vector<std::vector<std::string>> rows;
  if (!drift.fields.empty()) rows.push_back({"", "", "FIELD", "EXPECTED", "FOUND", "MEND"});
  for (const FieldDiff& field : drift.fields) {
    rows.push_back({"", "", field.path, TypeInWords(field.old_type, field.old_nullable),
                    TypeInWords(field.new_type, field.new_nullable), hub::MendOf(field)});
  }
  text += Table(rows);
  if (!drift.mend.empty()) text += Table({{"", "", drift.mend}});
  for (const auto line : std::views::split(drift.statements, '\n')) {
    if (!line.empty()) text += Table({{"", "", "", std::string(std::string_view(line))}});
  }
  return text;
}

std::string DriftText(const hub::DriftReport& report) {
  if (report.sources.empty() && report.links.empty()) {
    return "Nothing to compare: weir.yaml has no sources, and no schemas are linked\n";
  }
  std::string text;
  for (const hub::SourceDrift& source : report.sources) {
    text += Format("{}: {} ({})\n", source.name.empty() ? "The source" : source.name,
                   DriftStatusInWords(source.status()),
                   source.error.empty() ? policy::Counted(source.compared, "schema") + " compared"
                                        : source.error);
    for (const Drift& drift : source.subjects) {
      if (drift.status != Drift::Status::kInSync) text += DriftLines(drift, drift.subject);
    }
  }
  if (report.links.empty()) return text;
  text += Format("Links: {} of {} in sync\n",
                 std::ranges::count(report.links, Drift::Status::kInSync, &Drift::status),
                 report.links.size());
  for (const Drift& link : report.links) {
    if (link.status == Drift::Status::kInSync) continue;
    text += DriftLines(link, Format("{} against {}", link.subject, link.follows));
  }
  return text;
}

Result<Outcome> RunDrift(const Arguments& arguments) {
  WEIR_ASSIGN_OR_RETURN(const hub::DriftCheck check,
                        hub::CheckDrift({arguments.Value("SOURCE"), arguments.Has("--alert"),
                                         arguments.Value("--store")}));
  if (WantsText(arguments)) {
    Print(DriftText(check.report));
  } else {
    PrintReport(arguments, DriftReportAsJson(check.report));
  }
  if (!check.undelivered.empty()) {
    return Fail(ErrorKind::kIo, "an alert waits for the next run: {}", check.undelivered.front());
  }
  const Drift::Status status = check.report.status();
  if (status == Drift::Status::kUnknown) {
    return Fail(ErrorKind::kIo, "no drift was found, but not all could be compared");
  }
  return status == Drift::Status::kInSync ? Outcome::kFine : Outcome::kFindings;
}

}  // namespace

Command DriftCommand() {
  return {
      .name = "drift",
      .summary = "Compare Git with the live sources, and linked schemas with each other",
      .example = "weir drift lakehouse",
      .options = {{.name = "SOURCE", .help = "A name, a URL or a folder; by default all sources"},
                  {.name = "--alert",
                   .help =
                       "Tell weir.yaml's channels of each new drift, and of each that has ended",
                   .kind = Option::Kind::kFlag},
                  StoreOption(),
                  FormatOption()},
      .run = RunDrift};
}

}  // namespace weir::cli
