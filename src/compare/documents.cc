#include "compare/documents.h"

#include <algorithm>

#include "compare/all_judges.h"

namespace weir {
namespace {

const Judge* JudgeOf(const Reading& a, const Reading& b) {
  return a.schema.format == b.schema.format ? FindJudge(a.schema.format) : nullptr;
}

Trial TrialOf(const Reading& old_reading, const Reading& new_reading, Direction direction) {
  if (direction == Direction::kBackward) return {new_reading, old_reading, direction};
  return {old_reading, new_reading, direction};
}

FieldDiff& RowAt(Comparison& comparison, const std::string& path) {
  const auto found = std::ranges::find(comparison.fields, path, &FieldDiff::path);
  if (found != comparison.fields.end()) return *found;
  return comparison.fields.emplace_back(FieldDiff{.path = path, .change = Change::kTypeChanged});
}

}  // namespace

Result<Comparison> CompareDocuments(const Reading& old_reading, const Reading& new_reading) {
  WEIR_ASSIGN_OR_RETURN(Comparison comparison, Compare(old_reading.schema, new_reading.schema));
  const Judge* judge = JudgeOf(old_reading, new_reading);
  if (judge == nullptr || judge->obstacles == nullptr) return comparison;
  for (FieldDiff& row : comparison.fields) row.breaks.clear();
  comparison.verdict = {};
  comparison.wire_verdict = Verdict{};
  for (const Direction direction : {Direction::kBackward, Direction::kForward}) {
    const auto flows = direction == Direction::kBackward ? &Verdict::backward : &Verdict::forward;
    WEIR_ASSIGN_OR_RETURN(const std::vector<Obstacle> obstacles,
                          judge->obstacles(TrialOf(old_reading, new_reading, direction)));
    for (const Obstacle& obstacle : obstacles) {
      RowAt(comparison, obstacle.path)
          .breaks.push_back(
              {{std::string(obstacle.rule->id), obstacle.path, obstacle.detail}, direction});
      comparison.verdict.*flows = false;
      if (obstacle.on_wire) *comparison.wire_verdict.*flows = false;
    }
  }
  return comparison;
}

std::optional<Witness> FindWitness(const Reading& old_reading, const Reading& new_reading,
                                   Direction direction) {
  const Judge* judge = JudgeOf(old_reading, new_reading);
  if (judge == nullptr || judge->witness == nullptr) return std::nullopt;
  return judge->witness(TrialOf(old_reading, new_reading, direction));
}

}  // namespace weir
