#include "hub/discovery/report.h"

#include <algorithm>

#include "base/text.h"
#include "compare/report.h"

namespace weir::hub {
namespace {

using Found = Discovered::Outcome;

constexpr std::array<std::string_view, 8> kOutcomeNames = {
    "added", "changed", "updated", "dropped", "ahead", "conflict", "failed", "unchanged"};

bool IsBreaking(const Discovered& object) { return !object.violations.empty(); }

Json DiscoveredAsJson(const Discovered& object) {
  Json changes = Json::Array();
  for (const FieldDiff& field : object.differences) {
    changes.Push(Json::Object({{"field", field.path},
                               {"change", ChangeName(field.change)},
                               {"before", TextOrNull(field.old_type.value_or(""))},
                               {"after", TextOrNull(field.new_type.value_or(""))}}));
  }
  return Json::Object({{"subject", object.subject},
                       {"outcome", OutcomeName(object.outcome)},
                       {"version", object.version == 0 ? Json() : Json(object.version)},
                       {"changes", std::move(changes)},
                       {"breakingChanges", ViolationsAsJson(object.violations)},
                       {"detail", TextOrNull(object.detail)}});
}

}  // namespace

std::string_view OutcomeName(Found outcome) { return kOutcomeNames[static_cast<size_t>(outcome)]; }

size_t Discovery::Count(Found outcome) const {
  return std::ranges::count(objects, outcome, &Discovered::outcome);
}

bool Discovery::is_whole() const { return Count(Found::kFailed) + Count(Found::kConflict) == 0; }

std::string Discovery::Summary() const {
  std::vector<std::string> parts;
  const auto breaking = std::ranges::count_if(objects, IsBreaking);
  for (size_t i = 0; i < kOutcomeNames.size(); ++i) {
    const auto outcome = static_cast<Found>(i);
    if (Count(outcome) == 0) continue;
    parts.push_back(Format("{} {}", Count(outcome), kOutcomeNames[i]));
    if (outcome == Found::kChanged && breaking > 0) {
      parts.back() += Format(" ({} breaking)", breaking);
    }
  }
  return parts.empty() ? "nothing found" : Join(parts, ", ");
}

std::string Discovery::CommitMessage() const {
  constexpr size_t kMostLines = 50;
  std::vector<std::string> lines;
  for (const Discovered& object : objects) {
    if (object.outcome > Found::kDropped) continue;
    lines.push_back(Format("{} {} v{}{}", OutcomeName(object.outcome), object.subject,
                           object.version, IsBreaking(object) ? " (breaking)" : ""));
  }
  if (lines.empty() || is_refused) return "";
  if (const size_t count = lines.size(); count > kMostLines) {
    lines.resize(kMostLines);
    lines.push_back(Format("and {} more", count - kMostLines));
  }
  return Format("Import {}: {}\n\n{}", source, Summary(), Join(lines, "\n"));
}

std::string DifferencesInWords(const std::vector<FieldDiff>& differences) {
  constexpr size_t kMostFields = 4;
  std::vector<std::string> parts;
  for (const FieldDiff& field : differences | std::views::take(kMostFields)) {
    parts.push_back(Format("{} {}", field.path, ChangeInWords(field)));
    if (field.change == Change::kTypeChanged && field.old_type != field.new_type) {
      parts.back() +=
          Format(" ({} to {})", field.old_type.value_or(""), field.new_type.value_or(""));
    }
  }
  if (differences.size() > kMostFields) {
    parts.push_back(Format("and {} more", differences.size() - kMostFields));
  }
  return Join(parts, ", ");
}

Json DiscoveryAsJson(const Discovery& discovery) {
  Json summary = Json::Object();
  for (size_t i = 0; i < kOutcomeNames.size(); ++i) {
    summary.Add(std::string(kOutcomeNames[i]), discovery.Count(static_cast<Found>(i)));
  }
  summary.Add("breaking", std::ranges::count_if(discovery.objects, IsBreaking));
  Json objects = Json::Array();
  for (const Discovered& object : discovery.objects) {
    if (object.outcome != Found::kUnchanged) objects.Push(DiscoveredAsJson(object));
  }
  return Json::Object({{"source", discovery.source},
                       {"commit", TextOrNull(discovery.commit.value_or(""))},
                       {"summary", std::move(summary)},
                       {"objects", std::move(objects)},
                       {"warnings", StringList(discovery.warnings)}});
}

}  // namespace weir::hub
