#include "cli/stats.h"

#include "cli/output.h"
#include "cli/store_option.h"
#include "hub/analytics/analytics.h"
#include "store/layout.h"

namespace weir::cli {
namespace {

struct StatsColumn {
  std::string heading;
  std::string_view key;
};

std::string StatsCell(const Json& row, std::string_view key) {
  const std::string& context = row["context"].text();
  if (key == "subject" && !context.empty() &&
      context != store::HomeContext(row["platform"].text())) {
    return store::ToString({context, row[key].text()});
  }
  return row[key].is_null() ? "-" : row[key].text();
}

// Nothing for an empty list.
std::string StatsTable(const Json& list, const std::vector<StatsColumn>& columns) {
  if (list.items().empty()) return "";
  std::vector<std::vector<std::string>> rows = {{""}};
  for (const StatsColumn& column : columns) rows.front().push_back(column.heading);
  for (const Json& item : list.items()) {
    std::vector<std::string>& row = rows.emplace_back(1);
    for (const StatsColumn& column : columns) row.push_back(StatsCell(item, column.key));
  }
  return Table(rows);
}

std::string CoverageText(const Json& coverage) {
  const auto share = [&](std::string_view key) {
    const Json& percent = coverage[key]["percent"];
    return coverage[key]["tables"].text() + (percent.is_null() ? "" : " (" + percent.text() + "%)");
  };
  std::vector<std::vector<std::string>> rows;
  for (const auto& [key, label] :
       {std::pair("schemas", "no schema"), std::pair("contracts", "no contract")}) {
    for (const Json& table : coverage[key]["missing"].items()) {
      rows.push_back({"", label, table.text()});
    }
  }
  return Format("\nTables: {}; with a schema {}, with a contract {}\n{}", coverage["tables"].text(),
                share("schemas"), share("contracts"), Table(rows));
}

std::string StatsSection(std::string_view title, const std::string& table) {
  return Format("\n{}{}\n{}", title, table.empty() ? ": none observed" : "", table);
}

std::string StatsText(const Json& report) {
  const Json& totals = report["totals"];
  std::string text =
      Format("Subjects: {}; versions {}, contracts {}, flows {}\n", totals["subjects"].text(),
             totals["versions"].text(), totals["contracts"].text(), totals["flows"].text());
  text +=
      StatsTable(report["platforms"],
                 {{"PLATFORM", "platform"}, {"SUBJECTS", "subjects"}, {"VERSIONS", "versions"}});
  const Json& evolution = report["evolution"];
  text += Format("\nFrom {} to {}: new subjects {}, new versions {} ({} a week)\n",
                 report["from"].text(), report["to"].text(), evolution["newSubjects"].text(),
                 evolution["newVersions"].text(), evolution["perWeek"].text());
  text +=
      StatsTable(evolution["subjects"], {{"SUBJECT", "subject"}, {"NEW VERSIONS", "newVersions"}});
  const Json& breaks = report["breaks"];
  text += Format(
      "\nBreaks: {} ({} a week); imported {}, refused by the API {}, by the registry {}, "
      "at the gate {}\n",
      breaks["total"].text(), breaks["perWeek"].text(), breaks["imported"].text(),
      breaks["api"].text(), breaks["registry"].text(), breaks["gate"].text());
  text += StatsTable(breaks["subjects"], {{"SUBJECT", "subject"}, {"BREAKS", "breaks"}});
  const Json& usage = report["usage"];
  text += Format("\nUsed in the last {} days: {}; dead {}, never observed {}\n",
                 usage["unusedDays"].text(), usage["used"].text(), usage["dead"].text(),
                 usage["neverObserved"].text());
  text += StatsTable(usage["deadSubjects"], {{"DEAD", "subject"}, {"LAST USED", "lastUsedAt"}});
  text += StatsTable(usage["mostUsed"], {{"MOST USED", "subject"}, {"USES", "uses"}});
  text += CoverageText(report["coverage"]);
  const std::vector<StatsColumn> of_flows = {
      {"NAME", "name"}, {"TYPE", "type"}, {"OWNER", "owner"}, {"DATASETS", "datasets"}};
  text += StatsSection("Top producers", StatsTable(report["producers"], of_flows));
  text += StatsSection("Top consumers", StatsTable(report["consumers"], of_flows));
  return text + StatsSection("Governed writes",
                             StatsTable(report["quality"], {{"TABLE", "table"},
                                                            {"WRITES", "writes"},
                                                            {"REJECTED", "rejected"},
                                                            {"ROWS", "rowsChecked"},
                                                            {"FAILED ROWS", "rowsFailed"},
                                                            {"%", "failedPercent"}}));
}

Result<Outcome> RunStats(const Arguments& arguments) {
  hub::AnalyticsRequest request{.table = arguments.Value("--table")};
  for (const auto& [option, count] :
       {std::pair("--days", &request.days), std::pair("--unused-days", &request.unused_days),
        std::pair("--limit", &request.limit)}) {
    if (const std::optional<int64_t> given = arguments.Count(option)) *count = *given;
  }
  WEIR_ASSIGN_OR_RETURN(const Json report, hub::AnalyzeStore(arguments.Value("--store"), request));
  if (WantsText(arguments)) {
    Print(StatsText(report));
  } else {
    PrintReport(arguments, report);
  }
  return Outcome::kFine;
}

}  // namespace

Command StatsCommand() {
  return {.name = "stats",
          .summary = "Count schemas, changes, breaks, use, coverage and the quality of writes",
          .example = "weir stats --days 90 --format json",
          .options = {{.name = "--days",
                       .help = "How far to look back; by default 30",
                       .kind = Option::Kind::kCount},
                      {.name = "--unused-days",
                       .help = "After how many a subject is dead; by default 90",
                       .kind = Option::Kind::kCount},
                      {.name = "--limit",
                       .help = "The length of each list; by default 10",
                       .kind = Option::Kind::kCount},
                      {.name = "--table", .help = "A glob of the tables whose quality to show"},
                      StoreOption(),
                      FormatOption()},
          .run = RunStats};
}

}  // namespace weir::cli
