// How the governed writes to each table fared.
#include "hub/analytics/sections.h"
#include "hub/observations/moments.h"
#include "hub/observations/writes.h"

namespace weir::hub::analytics {
namespace {

Json WithFailedPercent(Json counts) {
  counts.Add("failedPercent", Percent(counts["rowsFailed"].AsInt().value_or(0),
                                      counts["rowsChecked"].AsInt().value_or(0)));
  return counts;
}

// Only those with writes. Each is found by its key, which starts with the day.
Result<Json> DaysOfTable(const Sources& sources, const Json& table) {
  Json days = Json::Array();
  for (int64_t day = sources.first_day; sources.PlaceOfDay(day); ++day) {
    WEIR_ASSIGN_OR_RETURN(
        const std::vector<Json> rows,
        sources.state.Rows(
            "SELECT ? AS day, writes, rejected, failed, rows_checked AS rowsChecked, "
            "rows_failed AS rowsFailed FROM write_days "
            "WHERE write_days.day = ? AND table_name = ?",
            {DayText(day), day, table}));
    for (const Json& row : rows) days.Push(WithFailedPercent(row));
  }
  return days;
}

Result<Json> RulesOfTable(const Sources& sources, const Json& table) {
  constexpr int kMostRules = 100;
  return sources.state
      .Rows(
          "SELECT rule, nullif(column_name, '') AS \"column\", sum(writes) AS writes, "
          "sum(rows_failed) AS rowsFailed FROM rule_days WHERE day >= ? AND table_name = ? "
          "GROUP BY rule, column_name ORDER BY 4 DESC, 3 DESC, 1, 2 LIMIT ?",
          {sources.first_day, table, kMostRules})
      .transform(Json::Array);
}

}  // namespace

Result<Json> Quality(const Sources& sources) {
  WEIR_ASSIGN_OR_RETURN(
      const std::vector<Json> rows,
      sources.state.Rows(
          "SELECT table_name AS \"table\", sum(writes) AS writes, sum(rejected) AS rejected, "
          "sum(failed) AS failed, sum(rows_checked) AS rowsChecked, sum(rows_failed) AS rowsFailed "
          "FROM write_days WHERE day >= ? AND table_name GLOB ? GROUP BY table_name ORDER BY "
          "total(rows_failed) / max(total(rows_checked), 1) DESC, 3 DESC, 2 DESC, 1 LIMIT ?",
          {sources.first_day, SqlGlob(sources.request.table), sources.request.limit}));
  Json tables = Json::Array();
  for (const Json& row : rows) {
    Json table = WithFailedPercent(row);
    WEIR_ASSIGN_OR_RETURN(Json days, DaysOfTable(sources, row["table"]));
    WEIR_ASSIGN_OR_RETURN(Json rules, RulesOfTable(sources, row["table"]));
    table.Add("days", std::move(days));
    table.Add("rules", std::move(rules));
    tables.Push(std::move(table));
  }
  return tables;
}

}  // namespace weir::hub::analytics
