#include "hub/compare.h"

#include <algorithm>

#include "base/text.h"
#include "cli/output.h"
#include "cli/schema_argument.h"
#include "cli/schema_commands.h"
#include "compare/documents.h"
#include "compare/report.h"

namespace weir::cli {
namespace {

using Rows = std::vector<std::vector<std::string>>;

std::string Heading(const hub::SchemaSource& source) {
  return Format("{} ({})", source.label, FormatName(source.document.format));
}

std::string TypeCell(const std::optional<std::string>& type, bool nullable) {
  return !type ? "-" : nullable ? *type + "?" : *type;
}

std::string ChangeCell(const FieldDiff& field) {
  if (field.change == Change::kRenamed) return "renamed from " + field.old_name;
  std::string words = ToLower(ChangeName(field.change));
  std::ranges::replace(words, '_', ' ');
  return field.detail.empty() ? words : Format("{} ({})", words, field.detail);
}

std::string Changes(const Comparison& comparison, Mode mode) {
  Rows rows = {{"FIELD", "OLD", "NEW", "IMPACT", "CHANGE"}};
  for (const FieldDiff& field : comparison.fields) {
    if (field.change == Change::kNone) continue;
    rows.push_back({field.path.empty() ? "(root)" : field.path,
                    TypeCell(field.old_type, field.old_nullable),
                    TypeCell(field.new_type, field.new_nullable), std::string(Impact(field, mode)),
                    ChangeCell(field)});
  }
  return rows.size() == 1 ? "" : "\n" + Table(rows);
}

std::string Reasons(const Comparison& comparison, Mode mode) {
  Rows rows;
  for (const Break& found : comparison.Breaks(mode)) rows.push_back({Explain(found)});
  return rows.empty() ? "" : "\n" + Table(rows);
}

std::string Conclusion(const Comparison& comparison, Mode mode) {
  const auto& fields = comparison.fields;
  const auto changed =
      std::ssize(fields) - std::ranges::count(fields, Change::kNone, &FieldDiff::change);
  const auto& wire = comparison.wire_verdict;
  const bool wire_differs = wire && wire->Name() != comparison.verdict.Name();
  return Format("\n{}{}: {} mode {}. {} of {} {} changed.\n", comparison.verdict.Name(),
                wire_differs ? Format(" in meaning ({} on the wire)", wire->Name()) : "",
                comparison.verdict.Satisfies(mode) ? "passes" : "fails", ModeName(mode), changed,
                fields.size(), fields.size() == 1 ? "field" : "fields");
}

Result<Outcome> Run(const Arguments& arguments) {
  WEIR_ASSIGN_OR_RETURN(const hub::SchemaSource before, LoadOnePart(arguments, "OLD"));
  WEIR_ASSIGN_OR_RETURN(const hub::SchemaSource after, LoadOnePart(arguments, "NEW"));
  const std::string both = Format("{} and {}", before.label, after.label);
  WEIR_ASSIGN_OR_RETURN(const Comparison comparison,
                        In(both, CompareDocuments(before.document, after.document)));
  Warn(both, comparison.warnings);
  const Mode mode = *ParseMode(arguments.Value("--mode"));
  if (WantsText(arguments)) {
    Print(Table({{"OLD", Heading(before)}, {"NEW", Heading(after)}}) + Changes(comparison, mode) +
          Reasons(comparison, mode) + Conclusion(comparison, mode));
  } else {
    PrintReport(arguments, hub::CompareReport(before, after, comparison, mode));
  }
  return comparison.verdict.Satisfies(mode) ? Outcome::kFine : Outcome::kFindings;
}

}  // namespace

Command CompareCommand() {
  return {.name = "compare",
          .summary = "Show how two schemas differ, and whether one can read the other's data",
          .example = "weir compare orders-v1.avsc orders-v2.avsc --mode FULL",
          .options = WithSchemaOptions({
              {.name = "OLD", .help = "A file, or a stored subject[@version]", .required = true},
              {.name = "NEW", .help = "Likewise, in any format", .required = true},
              {.name = "--mode",
               .help = "BACKWARD: NEW must read OLD's data. FORWARD: the reverse. FULL: both",
               .choices = ModeNames(),
               .default_value = "BACKWARD"},
              FormatOption(),
          }),
          .run = Run};
}

}  // namespace weir::cli
