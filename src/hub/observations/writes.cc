#include "hub/observations/writes.h"

#include <algorithm>
#include <array>

#include "base/clock.h"
#include "base/encodings.h"
#include "config/section.h"
#include "hub/observations/dataset_names.h"
#include "hub/observations/flow_json.h"
#include "hub/observations/flow_union.h"
#include "hub/observations/moments.h"
#include "hub/observations/observed.h"
#include "hub/observations/uses.h"
#include "store/sha256.h"

namespace weir::hub {
namespace {

constexpr std::array<std::string_view, 4> kWriteOutcomes = {"committed", "rejected", "failed",
                                                            "observed"};
constexpr size_t kLongestWriteText = 2000;
// A year's sum of them still fits 64 bits.
constexpr int64_t kMostRows = 1'000'000'000'000'000;

// Copies one object of a report, with every key there.
class ReportCopy {
 public:
  explicit ReportCopy(const Section& from) : from_(from) {}

  Status Names(std::initializer_list<const char*> keys) {
    for (const char* key : keys) {
      WEIR_ASSIGN_OR_RETURN(const std::string name, from_.RequiredText(key));
      WEIR_RETURN_IF_ERROR(In(key, CheckLineageName(name)));
      to_.Add(key, name);
    }
    return {};
  }

  Status Texts(std::initializer_list<const char*> keys) {
    for (const char* key : keys) {
      WEIR_ASSIGN_OR_RETURN(const std::string text, from_.Text(key));
      to_.Add(key, TextOrNull(Abridge(text, kLongestWriteText)));
    }
    return {};
  }

  Status Counts(std::initializer_list<const char*> keys, const Json& otherwise) {
    for (const char* key : keys) {
      WEIR_ASSIGN_OR_RETURN(const std::optional<int64_t> count, from_.Count(key));
      if (count > kMostRows) return Invalid("'{}' is at most {}", key, kMostRows);
      to_.Add(key, count ? Json(*count) : otherwise);
    }
    return {};
  }

  Json& object() { return to_; }

 private:
  const Section& from_;
  Json to_ = Json::Object();
};

Result<Json> CopyBrokenRule(const Json& tree) {
  WEIR_ASSIGN_OR_RETURN(const Section rule,
                        Section::Of(tree, {"rule", "column", "failed", "action"}));
  WEIR_RETURN_IF_ERROR(rule.RequiredText("rule"));
  ReportCopy copy(rule);
  WEIR_RETURN_IF_ERROR(copy.Texts({"rule", "column", "action"}));
  WEIR_RETURN_IF_ERROR(copy.Counts({"failed"}, {}));
  return std::move(copy.object());
}

// All but its lineage, which most writes share with the one before.
Result<Json> CopyWriteReport(const Section& body, int64_t started_at) {
  ReportCopy copy(body);
  WEIR_RETURN_IF_ERROR(copy.Names({"writeId", "table", "operation"}));
  WEIR_RETURN_IF_ERROR(body.RequiredText("outcome"));
  WEIR_ASSIGN_OR_RETURN(const auto outcome, body.Choice("outcome", kWriteOutcomes));
  copy.object().Add("outcome", kWriteOutcomes[outcome.value_or(0)]);
  copy.object().Add("startedAt", MomentText(started_at));
  WEIR_RETURN_IF_ERROR(copy.Texts({"contract", "contractVersion", "application", "user"}));
  WEIR_RETURN_IF_ERROR(copy.Counts({"deltaVersion"}, {}));
  WEIR_RETURN_IF_ERROR(
      copy.Counts({"durationMs", "rowsChecked", "rowsFailed", "rowsQuarantined"}, 0));
  WEIR_RETURN_IF_ERROR(copy.Texts({"message"}));
  WEIR_ASSIGN_OR_RETURN(const auto given, body.List("rules"));
  Json rules = Json::Array();
  for (const Json& item : given) {
    WEIR_ASSIGN_OR_RETURN(Json rule, CopyBrokenRule(item));
    rules.Push(std::move(rule));
  }
  copy.object().Add("rules", std::move(rules));
  Json report = std::move(copy.object());
  if (Dataset table{.name = report["table"].text()}; IsPath(table)) {
    report.Set("table", CanonicalPath(table.name));
  }
  return report;
}

// One for each application and table, or what it reads for one table would seem to feed all.
Result<Flow> FlowOfWrite(const Section& body, const Json& report) {
  constexpr size_t kLongestApplication = 200;
  constexpr size_t kLongestTable = 800;
  std::string application = Abridge(report["application"].text(), kLongestApplication);
  if (application.empty() || !CheckLineageName(application)) application = "spark";
  Flow flow{.name = Format("{}/{}", application, Abridge(report["table"].text(), kLongestTable)),
            .type = "spark",
            .outputs = {{.name = report["table"].text()}}};
  WEIR_ASSIGN_OR_RETURN(const auto inputs, body.List("inputs"));
  for (const Json& item : inputs) {
    WEIR_ASSIGN_OR_RETURN(Dataset input, ParseDataset(item));
    if (IsPath(input)) input.name = CanonicalPath(input.name);
    flow.inputs.push_back(std::move(input));
  }
  WEIR_RETURN_IF_ERROR(ParseColumnLinks(body.tree()["columns"], flow));
  return UniteFlows({&flow, 1});
}

Result<bool> InsertWrite(state::Database& state, const Json& report, const Flow& flow,
                         int64_t started_at) {
  const Json tree = FlowAsJson(flow);
  const Json lineage =
      Json::Object({{"inputs", Json::Array(tree["inputs"].items())},
                    {"columns", Json::Array(tree["outputs"].items().front()["columns"].items())}});
  const std::string digest = store::Sha256(ToJson(lineage));
  WEIR_ASSIGN_OR_RETURN(
      const int64_t added,
      state.Run(
          "INSERT INTO writes (write_id, table_name, started_at, outcome, lineage, report) "
          "VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
          {report["writeId"], report["table"], started_at, report["outcome"], digest, report}));
  if (added == 0) return false;
  WEIR_RETURN_IF_ERROR(state.Run("INSERT INTO write_lineage VALUES (?, ?) ON CONFLICT DO NOTHING",
                                 {digest, lineage}));
  return true;
}

Status AddToQuality(state::Database& state, const Json& report, int64_t day) {
  const std::string& outcome = report["outcome"].text();
  WEIR_RETURN_IF_ERROR(state.Run(
      "INSERT INTO write_days VALUES (?1, ?2, 1, ?3, ?4, ?5, ?6) ON CONFLICT DO UPDATE SET "
      "writes = writes + 1, rejected = rejected + ?3, failed = failed + ?4, "
      "rows_checked = min(rows_checked + ?5, ?7), rows_failed = min(rows_failed + ?6, ?7)",
      {day, report["table"], outcome == "rejected", outcome == "failed", report["rowsChecked"],
       report["rowsFailed"], kMostRows}));
  for (const Json& rule : report["rules"].items()) {
    WEIR_RETURN_IF_ERROR(
        state.Run("INSERT INTO rule_days VALUES (?1, ?2, ?3, ?4, 1, ?5) ON CONFLICT DO UPDATE SET "
                  "writes = writes + 1, rows_failed = min(rows_failed + ?5, ?6)",
                  {day, report["table"], rule["rule"], rule["column"].text(),
                   rule["failed"].AsInt().value_or(0), kMostRows}));
  }
  return {};
}

Status ObserveWrite(state::Database& state, const Flow& flow, const Json& report,
                    const std::string& location, int64_t at) {
  const Dataset& table = flow.outputs.front();
  if (!location.empty() && !IsPath(table)) {
    WEIR_RETURN_IF_ERROR(
        In("location", ObserveTableAtPath(state, CanonicalPath(location), table, at)));
  }
  WEIR_RETURN_IF_ERROR(ObserveFlowAlso(state, flow));
  for (const Dataset& input : flow.inputs) {
    if (input.name != table.name) WEIR_RETURN_IF_ERROR(RecordUse(state, input, {at, 1}));
  }
  // As at the gate, a contract's id may be the name of its table.
  if (IsPath(table) && !report["contract"].is_null()) {
    WEIR_RETURN_IF_ERROR(RecordUse(state, Dataset{.name = report["contract"].text()}, {at, 1}));
  }
  return RecordUse(state, table, {at, 1});
}

}  // namespace

Result<bool> RecordWrite(state::Database& state, const Json& report) {
  WEIR_ASSIGN_OR_RETURN(
      const Section body,
      Section::Of(report, {"writeId", "table", "location", "operation", "outcome", "startedAt",
                           "contract", "contractVersion", "application", "user", "deltaVersion",
                           "durationMs", "rowsChecked", "rowsFailed", "rowsQuarantined", "message",
                           "rules", "inputs", "columns"}));
  WEIR_ASSIGN_OR_RETURN(const int64_t started_at, ReadMoment(report, "startedAt"));
  WEIR_ASSIGN_OR_RETURN(const Json kept, CopyWriteReport(body, started_at));
  WEIR_ASSIGN_OR_RETURN(const Flow flow, FlowOfWrite(body, kept));
  WEIR_ASSIGN_OR_RETURN(const std::string location, body.Text("location"));
  const int64_t at = std::min(started_at, NowMillis());
  bool is_new = false;
  const auto record = [&]() -> Status {
    WEIR_ASSIGN_OR_RETURN(is_new, InsertWrite(state, kept, flow, started_at));
    if (!is_new) return {};
    WEIR_RETURN_IF_ERROR(AddToQuality(state, kept, at / kMillisInDay));
    return ObserveWrite(state, flow, kept, location, at);
  };
  WEIR_RETURN_IF_ERROR(state.Transaction(record));
  return is_new;
}

Result<Json> DescribeWrites(state::Database& state, const WriteFilter& filter) {
  if (!filter.outcome.empty() && !std::ranges::contains(kWriteOutcomes, filter.outcome)) {
    return Invalid("an outcome is committed, rejected, failed or observed");
  }
  const std::string glob = SqlGlob(filter.table);
  WEIR_ASSIGN_OR_RETURN(const std::vector<Json> count,
                        state.Rows("SELECT count(*) AS total FROM writes WHERE table_name GLOB ? "
                                   "AND ? IN ('', outcome) AND started_at >= ?",
                                   {glob, filter.outcome, filter.since}));
  WEIR_ASSIGN_OR_RETURN(
      const std::vector<Json> rows,
      state.Rows("SELECT report, (SELECT body FROM write_lineage WHERE digest = lineage) AS body "
                 "FROM writes WHERE table_name GLOB ? AND ? IN ('', outcome) AND started_at >= ? "
                 "ORDER BY started_at DESC LIMIT ? OFFSET ?",
                 {glob, filter.outcome, filter.since, filter.limit, filter.offset}));
  Json writes = Json::Array();
  for (const Json& row : rows) {
    WEIR_ASSIGN_OR_RETURN(Json write, ParseJson(row["report"].text()));
    WEIR_ASSIGN_OR_RETURN(const Json lineage, ParseJson(row["body"].text()));
    for (const auto& [key, value] : lineage.members()) write.Add(key, value);
    writes.Push(std::move(write));
  }
  return Json::Object({{"total", count.front()["total"]}, {"writes", std::move(writes)}});
}

std::string SqlGlob(std::string_view glob) {
  std::string pattern;
  for (const char c : glob) pattern += c == '[' ? std::string_view("[[]") : std::string_view(&c, 1);
  return pattern.empty() ? "*" : pattern;
}

}  // namespace weir::hub
