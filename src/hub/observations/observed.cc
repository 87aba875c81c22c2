#include "hub/observations/observed.h"

#include "base/clock.h"
#include "hub/observations/flow_json.h"
#include "hub/observations/flow_union.h"
#include "hub/observations/moments.h"
#include "store/sha256.h"

namespace weir::hub {
namespace {

// Long enough for what a job does once a month.
constexpr int64_t kPartLifeMillis = 35 * kMillisInDay;
constexpr int kMostPartsOfFlow = 1000;

}  // namespace

Status ObserveFlowPart(state::Database& state, const Flow& flow, const std::string& part) {
  const Json body = FlowAsJson(flow);
  // What could not be read back would take all flows with it.
  WEIR_RETURN_IF_ERROR(ParseFlow(body));
  WEIR_RETURN_IF_ERROR(
      state.Run("INSERT INTO flow_parts (flow, part, body, seen_at) VALUES (?, ?, ?, ?) "
                "ON CONFLICT DO UPDATE SET body = excluded.body, seen_at = excluded.seen_at",
                {flow.name, part, body, NowMillis()}));
  return {};
}

Status ObserveFlowAlso(state::Database& state, const Flow& flow) {
  WEIR_RETURN_IF_ERROR(ObserveFlowPart(state, flow, store::Sha256(ToJson(FlowAsJson(flow)))));
  WEIR_RETURN_IF_ERROR(state.Run(
      "DELETE FROM flow_parts WHERE flow = ?1 AND (seen_at < ?2 OR part IN "
      "(SELECT part FROM flow_parts WHERE flow = ?1 ORDER BY seen_at DESC LIMIT -1 OFFSET ?3))",
      {flow.name, NowMillis() - kPartLifeMillis, kMostPartsOfFlow}));
  return {};
}

Status ForgetObservedFlow(state::Database& state, const std::string& name) {
  return state.Transaction([&]() -> Status {
    WEIR_ASSIGN_OR_RETURN(const int64_t parts,
                          state.Run("DELETE FROM flow_parts WHERE flow = ?", {name}));
    if (parts == 0) return Fail(ErrorKind::kNotFound, "no flow '{}' has been observed", name);
    WEIR_RETURN_IF_ERROR(state.Run("DELETE FROM runs WHERE flow = ?", {name}));
    return {};
  });
}

Status ObserveTableAtPath(state::Database& state, const std::string& path,
                          const std::optional<Dataset>& table, int64_t stated_at) {
  const Json body = table ? DatasetAsJson(*table) : Json();
  WEIR_RETURN_IF_ERROR(CheckLineageName(path));
  if (table) WEIR_RETURN_IF_ERROR(ParseDataset(body));
  WEIR_RETURN_IF_ERROR(
      state.Run("INSERT INTO table_paths (path, body, stated_at) VALUES (?, ?, ?) "
                "ON CONFLICT DO UPDATE SET body = excluded.body, stated_at = excluded.stated_at "
                "WHERE excluded.stated_at >= stated_at",
                {path, body, stated_at}));
  return {};
}

Result<TablesByPath> LoadTablesByPath(state::Database& state) {
  WEIR_ASSIGN_OR_RETURN(const std::vector<Json> rows,
                        state.Rows("SELECT path, body FROM table_paths WHERE body NOT NULL"));
  TablesByPath tables;
  for (const Json& row : rows) {
    WEIR_ASSIGN_OR_RETURN(
        tables[row["path"].text()],
        In(state.file().string(), ParseJson(row["body"].text()).and_then(ParseDataset)));
  }
  return tables;
}

void NameByTable(const TablesByPath& tables, Dataset& dataset) {
  const auto found = tables.find(dataset.name);
  if (dataset.kind != Dataset::Kind::kTable || found == tables.end()) return;
  std::vector<std::string> fields = std::move(dataset.fields);
  dataset = found->second;
  dataset.fields = std::move(fields);
}

Result<std::vector<Flow>> ObservedFlows(state::Database& state) {
  WEIR_ASSIGN_OR_RETURN(const TablesByPath tables, LoadTablesByPath(state));
  WEIR_ASSIGN_OR_RETURN(const std::vector<Json> rows,
                        state.Rows("SELECT flow, body FROM flow_parts ORDER BY flow, part"));
  std::vector<Flow> flows;
  std::vector<Flow> parts;
  for (size_t i = 0; i < rows.size(); ++i) {
    WEIR_ASSIGN_OR_RETURN(
        parts.emplace_back(),
        In(state.file().string(), ParseJson(rows[i]["body"].text()).and_then(ParseFlow)));
    for (Dataset& input : parts.back().inputs) NameByTable(tables, input);
    for (Dataset& output : parts.back().outputs) NameByTable(tables, output);
    if (i + 1 < rows.size() && rows[i + 1]["flow"] == rows[i]["flow"]) continue;
    flows.push_back(UniteFlows(parts));
    parts.clear();
  }
  return flows;
}

Result<int64_t> FlowsRevision(state::Database& state) {
  WEIR_ASSIGN_OR_RETURN(const auto rows, state.Rows("SELECT number FROM flows_revision"));
  return rows.empty() ? 0 : rows.front()["number"].AsInt().value_or(0);
}

}  // namespace weir::hub
