#include "compare/report.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace weir {
namespace {

// In the order of Change.
constexpr std::array<std::string_view, 8> kChangeNames = {"NONE",
                                                          "ADDED",
                                                          "REMOVED",
                                                          "RENAMED",
                                                          "TYPE_CHANGED",
                                                          "NULLABILITY_CHANGED",
                                                          "DEFAULT_CHANGED",
                                                          "CONSTRAINTS_CHANGED"};

const Break* FirstForbidden(const FieldDiff& field, Mode mode) {
  const auto found = std::ranges::find_if(
      field.breaks, [mode](const Break& one) { return Requires(mode, one.direction); });
  return found == field.breaks.end() ? nullptr : &*found;
}

std::string_view Recommendation(const FieldDiff& field, Mode mode) {
  if (const Break* found = FirstForbidden(field, mode)) return found->advice;
  if (field.breaks.empty()) return "No action is needed.";
  if (!IsCompatible(field, Mode::kBackward) && !IsCompatible(field, Mode::kForward)) {
    return "Upgrade readers and writers together, and rewrite the old data.";
  }
  return IsCompatible(field, Mode::kBackward) ? "Upgrade readers before writers."
                                              : "Upgrade writers before readers.";
}

Json FieldReport(const FieldDiff& field, Mode mode) {
  Json report = Json::Object({{"field", field.path}, {"change", ChangeName(field.change)}});
  if (field.change == Change::kRenamed) report.Add("renamed_from", field.old_name);
  if (!field.detail.empty()) report.Add("detail", field.detail);
  report.Add("source1_field", field.old_type ? Json(field.old_path.value_or(field.path)) : Json());
  report.Add("source2_field", field.new_type ? Json(field.path) : Json());
  report.Add("source1_type", field.old_type ? Json(*field.old_type) : Json());
  report.Add("source2_type", field.new_type ? Json(*field.new_type) : Json());
  report.Add("source1_nullable", field.old_type ? Json(field.old_nullable) : Json());
  report.Add("source2_nullable", field.new_type ? Json(field.new_nullable) : Json());
  report.Add("compatible", IsCompatible(field, mode));
  report.Add("impact", Impact(field, mode));
  report.Add("recommendation", Recommendation(field, mode));
  report.Add("findings", FindingsReport(field.breaks));
  return report;
}

Json Summary(const std::vector<FieldDiff>& fields, Mode mode) {
  Json summary = Json::Object({{"total_fields", fields.size()}});
  for (size_t change = 0; change < kChangeNames.size(); ++change) {
    summary.Add(change == 0 ? "unchanged" : ToLower(kChangeNames[change]),
                std::ranges::count(fields, static_cast<Change>(change), &FieldDiff::change));
  }
  summary.Add("breaking_changes", std::ranges::count_if(fields, [mode](const FieldDiff& field) {
                return !IsCompatible(field, mode);
              }));
  return summary;
}

}  // namespace

std::string_view ChangeName(Change change) { return kChangeNames[static_cast<size_t>(change)]; }

std::string_view DirectionName(Direction direction) {
  return direction == Direction::kBackward ? "BACKWARD" : "FORWARD";
}

std::string TypeInWords(const std::optional<std::string>& type, bool nullable) {
  return !type ? "-" : nullable ? *type + "?" : *type;
}

std::string ChangeInWords(const FieldDiff& field) {
  std::string words = ToLower(ChangeName(field.change));
  std::ranges::replace(words, '_', ' ');
  if (field.change == Change::kRenamed) words += " from " + field.old_name;
  return field.detail.empty() ? words : Format("{} ({})", words, field.detail);
}

bool IsCompatible(const FieldDiff& field, Mode mode) {
  return FirstForbidden(field, mode) == nullptr;
}

std::string_view Impact(const FieldDiff& field, Mode mode) {
  if (!field.breaks.empty()) return IsCompatible(field, mode) ? "MEDIUM" : "BREAKING";
  return field.change == Change::kNone ? "NONE" : "LOW";
}

std::string Explain(const Break& found) {
  return Format("{}{}{}. {}", found.path, found.path.empty() ? "" : ": ", found.detail,
                found.advice);
}

Json FindingsReport(std::span<const Break> breaks) {
  Json findings = Json::Array();
  for (const Break& found : breaks) {
    findings.Push(Json::Object({{"rule", found.rule},
                                {"path", found.path},
                                {"direction", DirectionName(found.direction)},
                                {"on_wire", found.on_wire},
                                {"detail", found.detail},
                                {"recommendation", found.advice}}));
  }
  return findings;
}

Json ComparisonReport(const Comparison& comparison, Mode mode, Json sources) {
  Json report = Json::Object({{"comparison", std::move(sources)},
                              {"mode", ModeName(mode)},
                              {"compatible", comparison.verdict.Satisfies(mode)},
                              {"compatibility", comparison.verdict.Name()}});
  if (comparison.wire_verdict) report.Add("wire_compatibility", comparison.wire_verdict->Name());
  Json diffs = Json::Array();
  for (const FieldDiff& field : comparison.fields) diffs.Push(FieldReport(field, mode));
  report.Add("field_diffs", std::move(diffs));
  report.Add("summary", Summary(comparison.fields, mode));
  Json recommendations = Json::Array();
  for (const Break& found : comparison.Breaks(mode)) recommendations.Push(Explain(found));
  report.Add("recommendations", std::move(recommendations));
  return report;
}

}  // namespace weir
