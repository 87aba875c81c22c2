#include "hub/compare.h"

#include "compare/documents.h"
#include "compare/report.h"

namespace weir::hub {
namespace {

Json Describe(const SchemaSource& source) {
  const bool is_file = source.subject.empty();
  return Json::Object({{"platform", source.platform},
                       {is_file ? "file" : "subject", is_file ? source.label : source.subject},
                       {"version", source.version ? Json(*source.version) : Json()},
                       {"format", FormatName(source.document.format)}});
}

}  // namespace

Json CompareReport(const SchemaSource& old_source, const SchemaSource& new_source,
                   const Comparison& comparison, Mode mode) {
  Json report = ComparisonReport(
      comparison, mode,
      Json::Object({{"source1", Describe(old_source)}, {"source2", Describe(new_source)}}));
  for (const Direction direction : {Direction::kBackward, Direction::kForward}) {
    const Mode alone = direction == Direction::kBackward ? Mode::kBackward : Mode::kForward;
    if (!Requires(mode, direction) || comparison.verdict.Satisfies(alone)) continue;
    const auto witness = FindWitness(old_source.document, new_source.document, direction);
    if (!witness) continue;
    report.Add("witness", witness->record);
    report.Add("witness_direction", ModeName(alone));
    report.Add("witness_kind", witness->kind == Witness::Kind::kMisread ? "MISREAD" : "UNREADABLE");
    break;
  }
  return report;
}

}  // namespace weir::hub
