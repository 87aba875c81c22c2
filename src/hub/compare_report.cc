// A comparison as data, and the sentences that its text and its Markdown share.
#include <algorithm>

#include "base/text.h"
#include "compare/report.h"
#include "hub/compare.h"

namespace weir::hub {
namespace {

Json Describe(const SchemaSource& source) {
  const bool is_file = source.subject.empty();
  return Json::Object({{"platform", source.platform},
                       {is_file ? "file" : "subject", is_file ? source.label : source.subject},
                       {"version", source.version ? Json(*source.version) : Json()},
                       {"format", FormatName(source.document.format)}});
}

Json PairReport(const SchemaSource& old_source, const SchemaSource& new_source,
                const Comparison& comparison, Mode mode) {
  return ComparisonReport(
      comparison, mode,
      Json::Object({{"source1", Describe(old_source)}, {"source2", Describe(new_source)}}));
}

void AddProof(const std::optional<Proof>& proof, Json& report) {
  if (!proof) return;
  const Witness& witness = proof->witness;
  report.Add("witness", witness.record);
  report.Add("witness_direction", DirectionName(proof->direction));
  report.Add("witness_kind", witness.kind == Witness::Kind::kMisread ? "MISREAD" : "UNREADABLE");
  if (witness.avro_json) report.Add("witness_avro_json", *witness.avro_json);
  if (!witness.part.empty()) report.Add("witness_type", witness.part);
  if (proof->old_version) report.Add("witness_version", *proof->old_version);
}

Json VersionReport(const EarlierVersion& version) {
  Json report = Json::Object({{"version", version.number},
                              {"compatible", version.breaks.empty()},
                              {"compatibility", version.verdict.Name()}});
  if (version.wire_verdict) report.Add("wire_compatibility", version.wire_verdict->Name());
  report.Add("findings", FindingsReport(version.breaks));
  return report;
}

void AddHistory(const Compared& compared, Json& report) {
  report.Set("compatible", compared.verdict().Satisfies(compared.mode));
  report.Set("compatibility", compared.verdict().Name());
  if (const auto wire = compared.wire_verdict()) report.Set("wire_compatibility", wire->Name());
  Json recommendations = report["recommendations"];
  Json versions = Json::Array();
  Json failed = Json::Array();
  if (!compared.comparison.verdict.Satisfies(compared.mode)) {
    failed.Push(*compared.old_source.version);
  }
  for (const EarlierVersion& version : compared.earlier) {
    versions.Push(VersionReport(version));
    if (!version.breaks.empty()) failed.Push(version.number);
    for (const Break& found : version.breaks) {
      recommendations.Push(Format("With {} as OLD: {}", version.label, Explain(found)));
    }
  }
  report.Set("recommendations", std::move(recommendations));
  report.Add("earlier_versions", std::move(versions));
  report.Add("failed_versions", std::move(failed));
}

}  // namespace

Json CompareReport(const Compared& compared) {
  Json report =
      PairReport(compared.old_source, compared.new_source, compared.comparison, compared.mode);
  if (IsTransitive(compared.mode) && compared.old_source.version) AddHistory(compared, report);
  AddProof(compared.proof, report);
  return report;
}

Json CompareReport(const SchemaSource& old_source, const SchemaSource& new_source,
                   const Comparison& comparison, Mode mode) {
  Json report = PairReport(old_source, new_source, comparison, mode);
  AddProof(FindProof(old_source, new_source, comparison, mode), report);
  return report;
}

std::string Conclusion(const Compared& compared) {
  const auto& fields = compared.comparison.fields;
  const auto changed =
      std::ssize(fields) - std::ranges::count(fields, Change::kNone, &FieldDiff::change);
  const Verdict verdict = compared.verdict();
  const std::optional<Verdict> wire = compared.wire_verdict();
  const bool wire_differs = wire && wire->Name() != verdict.Name();
  const auto failed = std::ranges::count_if(
      compared.earlier, [](const EarlierVersion& version) { return !version.breaks.empty(); });
  return Format(
      "{}{}: {} mode {}. {} of {} {} changed.{}", verdict.Name(),
      wire_differs ? Format(" in meaning ({} on the wire)", wire->Name()) : "",
      verdict.Satisfies(compared.mode) ? "passes" : "fails", ModeName(compared.mode), changed,
      fields.size(), fields.size() == 1 ? "field" : "fields",
      compared.earlier.empty()
          ? ""
          : Format(" It breaks with {} of {} earlier {}.", failed, compared.earlier.size(),
                   compared.earlier.size() == 1 ? "version" : "versions"));
}

std::string Caption(const Proof& proof, const Compared& compared) {
  const std::string old_side =
      proof.old_label == compared.old_source.label ? "OLD" : proof.old_label;
  const bool backward = proof.direction == Direction::kBackward;
  return Format("A record{} that {} can write and {} {}",
                proof.witness.part.empty() ? "" : " of " + proof.witness.part,
                backward ? old_side : "NEW", backward ? "NEW" : old_side,
                proof.witness.kind == Witness::Kind::kMisread ? "misreads" : "cannot read");
}

}  // namespace weir::hub
