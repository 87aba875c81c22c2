#include "cli/pii.h"

#include "base/text.h"
#include "cli/output.h"
#include "cli/schema_argument.h"
#include "hub/find_pii.h"

namespace weir::cli {
namespace {

// The proposal is in YAML's flow style, to be pasted into a contract.
std::string Advice(const hub::PiiEntry& entry) {
  if (!entry.protected_by.empty()) return "protected by " + entry.protected_by;
  const auto& [protect, note] = entry.proposal;
  if (protect.is_null()) return note;
  std::vector<std::string> options;
  for (const auto& [key, value] : protect.members()) options.push_back(key + ": " + value.text());
  return Format("{{{}}}{}", Join(options, ", "), note.empty() ? "" : "  # " + note);
}

std::string Fields(size_t count) { return Format("{} field{}", count, count == 1 ? "" : "s"); }

std::string PiiText(const hub::PiiReport& report) {
  std::vector<std::vector<std::string>> rows = {{"FIELD", "KIND", "FOUND BY", "PROTECT"}};
  for (const hub::PiiEntry& entry : report.entries) {
    const policy::PiiField& found = entry.found;
    rows.push_back({found.part.empty() ? found.path : found.part + ": " + found.path, found.kind,
                    found.evidence, Advice(entry)});
  }
  std::string summary =
      Format("Personal data found in {} of {}.", Fields(report.entries.size()), report.schema);
  if (report.contract) {
    summary += Format(" {} leaves {} unprotected.", *report.contract, report.CountUnprotected());
  }
  if (report.recorded) summary += Format(" Added {} to piiFields.", report.recorded->size());
  return (report.entries.empty() ? "" : Table(rows) + "\n") + Table({{summary}});
}

Result<Outcome> RunPii(const Arguments& arguments) {
  const hub::PiiRequest request{.schema = arguments.Value("SCHEMA"),
                                .contract = arguments.Value("--contract"),
                                .record = arguments.Has("--record"),
                                .store = arguments.Value("--store")};
  const auto load = request.contract.empty() ? LoadSchemaArgument : LoadOnePart;
  WEIR_ASSIGN_OR_RETURN(const hub::SchemaSource source, load(arguments, "SCHEMA"));
  WEIR_ASSIGN_OR_RETURN(const hub::PiiReport report, hub::FindPii(source, request));
  Warn(source.label, report.warnings);
  if (WantsText(arguments)) {
    Print(PiiText(report));
  } else {
    PrintReport(arguments, hub::PiiReportAsJson(report));
  }
  return report.CountUnprotected() > 0 ? Outcome::kFindings : Outcome::kFine;
}

}  // namespace

Command PiiCommand() {
  return {.name = "pii",
          .summary = "List the fields that hold personal data, and how to protect them",
          .example = "weir pii customers.sql --contract customers.odcs.yaml",
          .options = WithSchemaOptions({
              {.name = "SCHEMA", .help = "A file, or a stored subject[@version]", .required = true},
              {.name = "--contract",
               .help = "Exit 1 if this contract, a file or an id, leaves one of them unprotected"},
              {.name = "--record",
               .help = "Add them to the stored subject's governance.piiFields, and commit",
               .kind = Option::Kind::kFlag},
              FormatOption(),
          }),
          .run = RunPii};
}

}  // namespace weir::cli
