#include "compare/documents.h"

#include <unordered_map>

#include "compare/all_judges.h"
#include "compare/avro_witness.h"
#include "compare/differ.h"
#include "compare/referee.h"

namespace weir {
namespace {

const Judge* JudgeOf(const Reading& a, const Reading& b) {
  return a.schema.format == b.schema.format ? FindJudge(a.schema.format) : nullptr;
}

Trial TrialOf(const Reading& old_reading, const Reading& new_reading, Direction direction) {
  if (direction == Direction::kBackward) return {new_reading, old_reading, direction};
  return {old_reading, new_reading, direction};
}

// The rows by path. Where a field was removed and another added under its name, the one that the
// reader has stands for both.
class RowIndex {
 public:
  RowIndex(std::vector<FieldDiff>& rows, Direction direction) {
    const Change readers_own =
        direction == Direction::kBackward ? Change::kAdded : Change::kRemoved;
    for (FieldDiff& row : rows) {
      const auto [entry, is_new] = by_path_.emplace(row.path, &row);
      if (!is_new && row.change == readers_own) entry->second = &row;
    }
  }

  // The row at `path`, or else the nearest above it: a judge sees places that the model has not.
  FieldDiff& Nearest(std::string_view path) const {
    while (!path.empty() && !by_path_.contains(path)) {
      const size_t step = path.find_last_of(".[{");
      path = path.substr(0, step == std::string_view::npos ? 0 : step);
    }
    return *by_path_.at(path);
  }

 private:
  std::unordered_map<std::string_view, FieldDiff*> by_path_;
};

Status Hear(const Judge& judge, const Trial& trial, bool blames, Comparison& comparison) {
  WEIR_ASSIGN_OR_RETURN(std::vector<Obstacle> obstacles, judge.obstacles(trial));
  if (obstacles.empty()) return {};
  const RowIndex rows(comparison.fields, trial.direction);
  for (Obstacle& obstacle : obstacles) {
    if (obstacle.on_wire) Flows(*comparison.wire_verdict, trial.direction) = false;
    if (!blames) continue;
    FieldDiff& row = rows.Nearest(obstacle.path);
    AddBreak(*obstacle.rule,
             {{.path = std::move(obstacle.path), .detail = std::move(obstacle.detail)},
              trial.direction,
              obstacle.on_wire},
             row, comparison.verdict);
  }
  return {};
}

}  // namespace

Result<Comparison> CompareDocuments(const Reading& old_reading, const Reading& new_reading,
                                    const CompareOptions& options) {
  const Schema& before = old_reading.schema;
  const Schema& after = new_reading.schema;
  const Judge* judge = JudgeOf(old_reading, new_reading);
  const bool has_judge = judge != nullptr && judge->obstacles != nullptr;
  // A judge knows only exact names, so with any others it is left the registry's verdict alone.
  const bool judge_decides = has_judge && options.naming == Naming::kExact;
  WEIR_ASSIGN_OR_RETURN(Comparison comparison,
                        Differences(before, after,
                                    {.naming = options.naming,
                                     .all_parts = !before.parts.empty() || !after.parts.empty(),
                                     .judges = !judge_decides}));
  if (has_judge) {
    comparison.wire_verdict = Verdict{};
    for (const Direction direction : kDirections) {
      WEIR_RETURN_IF_ERROR(
          Hear(*judge, TrialOf(old_reading, new_reading, direction), judge_decides, comparison));
    }
  }
  return Pruned(std::move(comparison));
}

std::optional<Witness> FindWitness(const Reading& old_reading, const Reading& new_reading,
                                   Direction direction, const CompareOptions& options) {
  if (old_reading.schema.format == "avro" && new_reading.schema.format == "avro") {
    return FindAvroWitness(old_reading.schema, new_reading.schema, direction, options.naming);
  }
  const Judge* judge = JudgeOf(old_reading, new_reading);
  if (judge == nullptr || judge->witness == nullptr || options.naming != Naming::kExact) {
    return std::nullopt;
  }
  return judge->witness(TrialOf(old_reading, new_reading, direction));
}

}  // namespace weir
