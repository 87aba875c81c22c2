#include "hub/observations/runs.h"

#include "base/clock.h"
#include "hub/observations/lineage_event.h"
#include "hub/observations/observed.h"
#include "hub/observations/uses.h"

namespace weir::hub {
namespace {

constexpr std::string_view kRunsPart = "openlineage";
constexpr int kRunsKeptOfJob = 32;

// The row that holds a job's JobEvents. A run's id is in lower case.
std::string DesignOfJob(const std::string& flow) { return "JOB " + flow; }

Status RebuildJob(state::Database& state, const std::string& name) {
  WEIR_ASSIGN_OR_RETURN(
      const std::vector<Json> last,
      state.Rows("SELECT coalesce(max(event_at), 0) AS at FROM runs WHERE flow = ? AND is_whole",
                 {name}));
  const Json& completed_at = last.front()["at"];
  WEIR_RETURN_IF_ERROR(state.Run(
      "DELETE FROM runs WHERE id IN (SELECT id FROM runs WHERE flow = ?1 AND id != ?2 AND NOT "
      "(is_whole AND event_at = ?3) ORDER BY event_at DESC, id LIMIT -1 OFFSET ?4)",
      {name, DesignOfJob(name), completed_at, kRunsKeptOfJob}));
  WEIR_ASSIGN_OR_RETURN(
      const std::vector<Json> rows,
      state.Rows("SELECT facts FROM runs WHERE flow = ? AND (id = ? OR event_at >= ?)",
                 {name, DesignOfJob(name), completed_at}));
  RunFacts all;
  for (const Json& row : rows) {
    WEIR_ASSIGN_OR_RETURN(const RunFacts facts, RunFacts::Load(row["facts"].text()));
    all.Merge(facts);
  }
  if (all.HasDatasets()) {
    WEIR_ASSIGN_OR_RETURN(const Flow flow, all.AsFlow());
    return ObserveFlowPart(state, flow, std::string(kRunsPart));
  }
  WEIR_RETURN_IF_ERROR(
      state.Run("DELETE FROM flow_parts WHERE flow = ? AND part = ?", {name, kRunsPart}));
  return {};
}

Status MergeIntoRun(state::Database& state, const LineageEvent& event) {
  using enum RunFacts::About;
  const std::string id = event.run_id.empty() ? DesignOfJob(event.facts.Text(kName)) : event.run_id;
  WEIR_ASSIGN_OR_RETURN(const auto rows, state.Rows("SELECT facts FROM runs WHERE id = ?", {id}));
  WEIR_ASSIGN_OR_RETURN(RunFacts facts,
                        rows.empty() ? RunFacts() : RunFacts::Load(rows.front()["facts"].text()));
  const std::string former_name = facts.Text(kName);
  const RunFacts before = facts;
  facts.Merge(event.facts);
  if (event.run_id.empty()) facts.KeepLatestDatasets();
  const std::string name = facts.Text(kName);
  WEIR_RETURN_IF_ERROR(state.Run(
      "INSERT INTO runs (id, flow, event_at, is_whole, seen_at, facts) VALUES (?, ?, ?, ?, ?, ?) "
      "ON CONFLICT DO UPDATE SET flow = excluded.flow, is_whole = excluded.is_whole, "
      "event_at = max(event_at, excluded.event_at), seen_at = excluded.seen_at, "
      "facts = excluded.facts",
      {id, name, event.time, !facts.Text(kCompleted).empty() && facts.HasDatasets(), NowMillis(),
       facts.Save()}));
  // Spark renames a job once it knows what the run writes.
  if (!former_name.empty() && former_name != name) {
    WEIR_RETURN_IF_ERROR(RebuildJob(state, former_name));
  }
  WEIR_RETURN_IF_ERROR(RebuildJob(state, name));
  if (event.run_id.empty()) return {};
  for (const Dataset& dataset : event.datasets) {
    WEIR_RETURN_IF_ERROR(RecordUse(state, dataset, {event.time, before.Names(dataset) ? 0 : 1}));
  }
  return {};
}

}  // namespace

Status RecordLineageEvent(state::Database& state, const Json& tree) {
  WEIR_ASSIGN_OR_RETURN(const LineageEvent event, ParseLineageEvent(tree));
  return state.Transaction([&]() -> Status {
    for (const auto& [path, table] : event.tables_by_path) {
      WEIR_RETURN_IF_ERROR(ObserveTableAtPath(state, path, table, event.time));
    }
    return tree["job"].is_null() ? Status() : MergeIntoRun(state, event);
  });
}

}  // namespace weir::hub
