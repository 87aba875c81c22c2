// The commands beneath `weir graph`.
#include "cli/graph_commands.h"

#include "base/text.h"
#include "cli/graph_output.h"
#include "cli/output.h"
#include "cli/store_option.h"
#include "graph/drawing.h"
#include "graph/json.h"
#include "hub/drift/links.h"
#include "hub/graph/export.h"
#include "hub/graph/neo4j.h"
#include "hub/graph/questions.h"
#include "hub/open_state.h"

namespace weir::cli {
namespace {

// A table with a row for each item; or if there is none, the sentence `otherwise`.
template <typename Cells>
std::string ListedOr(std::string_view otherwise, std::vector<std::string> headings,
                     const Json& items, const Cells& cells) {
  if (items.items().empty()) return std::string(otherwise);
  std::vector<std::vector<std::string>> rows = {std::move(headings)};
  for (const Json& item : items.items()) rows.push_back(cells(item));
  return Table(rows);
}

void PrintAnswer(const Arguments& arguments, const Json& report, std::string (*text)(const Json&)) {
  if (WantsText(arguments)) {
    Print(text(report));
  } else {
    PrintReport(arguments, report);
  }
}

std::string FeedersText(const Json& report) {
  return ListedOr(
      "No table feeds it.\n", {"TABLE", "OWNER", "STEPS"}, report["tables"], [](const Json& table) {
        return std::vector{NodeCell(table), table["owner"].text(), table["depth"].text()};
      });
}

Result<Outcome> RunFeeds(const Arguments& arguments) {
  WEIR_ASSIGN_OR_RETURN(const hub::StoreGraph built, LoadGraph(arguments));
  WEIR_ASSIGN_OR_RETURN(const graph::Reach reach, hub::Feeders(built, arguments.Value("TOPIC")));
  if (arguments.Value("--format") == "tree") {
    Print(DrawTree(built.graph, reach));
  } else if (!PrintDiagram(arguments, built.graph, {&reach, 1})) {
    PrintAnswer(arguments, hub::FeedersAsJson(built.graph, reach), FeedersText);
  }
  return Outcome::kFine;
}

Result<Outcome> RunPath(const Arguments& arguments) {
  WEIR_ASSIGN_OR_RETURN(const hub::StoreGraph built, LoadGraph(arguments));
  WEIR_ASSIGN_OR_RETURN(const graph::Reach route,
                        hub::PathBetween(built, arguments.Value("FROM"), arguments.Value("TO")));
  if (WantsTree(arguments)) {
    Print(route.steps.empty() ? "No data goes that way.\n" : DrawTree(built.graph, route));
  } else if (!PrintDiagram(arguments, built.graph, {&route, 1})) {
    PrintReport(arguments, ViewAsJson(built.graph, graph::View::Of(built.graph, {&route, 1})));
  }
  return Outcome::kFine;
}

std::vector<std::string> PiiSchemaCells(const Json& schema) {
  std::vector<std::string> fields;
  for (const Json& field : schema["fields"].items()) {
    fields.push_back(field["name"].text() + (field["protected"] == true ? " (protected)" : ""));
  }
  return {NodeCell(schema), schema["owner"].text(), Join(fields, ", ")};
}

std::vector<std::string> ExposureCells(const Json& exposure) {
  std::vector<std::string> faults;
  for (const char* fault : {"untokenized", "untagged"}) {
    if (exposure[fault] == true) faults.emplace_back(fault);
  }
  return {NodeCell(exposure), exposure["owner"].text(), NodeCell(exposure["origin"]),
          Join(faults, ", ")};
}

std::string PiiFlowText(const Json& report) {
  const std::string untraced =
      ListedOr("", {"NOT TRACED", "OWNER", "READS"}, report["untraced"], [](const Json& each) {
        return std::vector{NodeCell(each), each["owner"].text(), NodeCell(each["reads"])};
      });
  return Format("{}\n{}{}{}",
                ListedOr("No schema holds personal data.\n", {"SCHEMA", "OWNER", "PERSONAL DATA"},
                         report["schemas"], PiiSchemaCells),
                ListedOr("None is known to flow untokenized or untagged.\n",
                         {"FLOWS TO", "OWNER", "FROM", "AS"}, report["exposures"], ExposureCells),
                untraced.empty() ? "" : "\n", untraced);
}

Result<Outcome> RunPiiFlow(const Arguments& arguments) {
  WEIR_ASSIGN_OR_RETURN(const hub::StoreGraph built, LoadGraph(arguments));
  const graph::PiiFlow flow = FollowPii(built.graph);
  PrintAnswer(arguments, PiiAsJson(built.graph, flow), PiiFlowText);
  return flow.exposures.empty() ? Outcome::kFine : Outcome::kFindings;
}

std::string UnusedText(const Json& report) {
  const size_t unobserved = report["unobserved"].items().size();
  return ListedOr(Format("No schema is known to be unused for {} days.\n", report["days"].text()),
                  {"SCHEMA", "OWNER", "LAST USED", "DAYS"}, report["unused"],
                  [](const Json& each) {
                    return std::vector{NodeCell(each), each["owner"].text(),
                                       each["lastUsedAt"].text(), each["idleDays"].text()};
                  }) +
         (unobserved == 0
              ? ""
              : Format("\nNever observed, and so not counted: {}. --format json lists them.\n",
                       unobserved));
}

Result<Outcome> RunUnused(const Arguments& arguments) {
  WEIR_ASSIGN_OR_RETURN(const hub::StoreGraph built, LoadGraph(arguments));
  WEIR_ASSIGN_OR_RETURN(
      const auto state,
      store::Store::Open(arguments.Value("--store")).and_then(hub::OpenStateIfAny));
  WEIR_ASSIGN_OR_RETURN(const Json report,
                        hub::UnusedSchemas(built, *state, arguments.Count("--days").value_or(0)));
  PrintAnswer(arguments, report, UnusedText);
  return Outcome::kFine;
}

std::string LinksText(const Json& report) {
  const auto cells = [](const Json& link) {
    std::vector<std::string> fields;
    for (const Json& field : link["fields"].items()) {
      fields.push_back(Format("{} {}", field["field"].text(), field["change"].text()));
    }
    return std::vector{link["subject"].text(), link["follows"].text(),
                       fields.empty() ? link["detail"].text() : Join(fields, ", ")};
  };
  const std::string unknown =
      ListedOr("", {"NOT COMPARED", "FOLLOWS", "WHY"}, report["unknown"], cells);
  return ListedOr("No link drifts.\n", {"SCHEMA", "FOLLOWS", "DIFFERS IN"}, report["drifted"],
                  cells) +
         (unknown.empty() ? "" : "\n") + unknown;
}

Result<Outcome> RunLinkDrift(const Arguments& arguments) {
  WEIR_ASSIGN_OR_RETURN(const store::Store store, store::Store::Open(arguments.Value("--store")));
  WEIR_ASSIGN_OR_RETURN(const auto links, hub::CompareLinks(store));
  const Json report = hub::DriftingLinks(links);
  PrintAnswer(arguments, report, LinksText);
  return report["drifted"].items().empty() ? Outcome::kFine : Outcome::kFindings;
}

Result<Outcome> RunGraphExport(const Arguments& arguments) {
  WEIR_ASSIGN_OR_RETURN(const store::Store store, store::Store::Open(arguments.Value("--store")));
  WEIR_ASSIGN_OR_RETURN(const hub::StoreGraph built, LoadGraph(arguments, {.is_complete = true}));
  WEIR_ASSIGN_OR_RETURN(const auto folder,
                        hub::ExportGraph(store, built.graph, arguments.Value("--output")));
  Print(Format("Wrote {} nodes and {} edges to {}.\n", built.graph.size(),
               built.graph.edges().size(), folder.string()));
  return Outcome::kFine;
}

std::string MirroredText(const Json& report) {
  return Format("Wrote {} nodes and {} edges, and removed {} nodes; {} were as they should be.\n",
                report["nodesWritten"].text(), report["edgesWritten"].text(),
                report["nodesRemoved"].text(), report["nodesUnchanged"].text());
}

Result<Outcome> RunGraphSync(const Arguments& arguments) {
  WEIR_ASSIGN_OR_RETURN(const store::Store store, store::Store::Open(arguments.Value("--store")));
  WEIR_ASSIGN_OR_RETURN(const Neo4jSettings settings, store.ReadConfig().and_then(hub::Neo4jOf));
  WEIR_ASSIGN_OR_RETURN(const hub::StoreGraph built, LoadGraph(arguments, {.is_complete = true}));
  WEIR_ASSIGN_OR_RETURN(
      const auto mirrored,
      graph::neo4j::Mirror(built.graph, settings, {.rebuilds = arguments.Has("--rebuild")}));
  PrintAnswer(arguments, hub::MirroredAsJson(mirrored), MirroredText);
  return Outcome::kFine;
}

}  // namespace

std::vector<Command> GraphCommands() {
  return {
      {"graph", "Ask the graph of schemas, tables and jobs; export it or mirror it to Neo4j",
       "weir graph feeds alerts"},
      {"graph feeds",
       "List the tables that feed a topic",
       "weir graph feeds alerts",
       {{.name = "TOPIC", .help = "A topic, or its subject", .required = true},
        DrawingFormatOption(),
        StoreOption()},
       RunFeeds},
      {"graph path",
       "Show a shortest way that data takes from one place to another",
       "weir graph path orders main.gold.revenue",
       {{.name = "FROM", .help = "A topic, table or subject", .required = true},
        {.name = "TO", .help = "Another", .required = true},
        DrawingFormatOption(),
        StoreOption()},
       RunPath},
      {"graph pii",
       "List the schemas with personal data, and where it flows untokenized or untagged",
       "weir graph pii",
       {FormatOption(), StoreOption()},
       RunPiiFlow},
      {"graph unused",
       "List the schemas whose last use is long ago",
       "weir graph unused --days 30",
       {{.name = "--days", .help = "How long", .kind = Option::Kind::kCount, .default_value = "90"},
        FormatOption(),
        StoreOption()},
       RunUnused},
      {"graph drift",
       "List the linked schemas whose shapes differ",
       "weir graph drift",
       {FormatOption(), StoreOption()},
       RunLinkDrift},
      {"graph export",
       "Write nodes.json and edges.json",
       "weir graph export -o /tmp/graph",
       {{.name = "-o,--output", .help = "A folder; by default SCHEMASTORE/schema-graph"},
        StoreOption()},
       RunGraphExport},
      {"graph sync",
       "Bring the mirror in Neo4j up to date",
       "weir graph sync",
       {{.name = "--rebuild",
         .help = "Write every node and edge, whatever Neo4j seems to have",
         .kind = Option::Kind::kFlag},
        FormatOption(),
        StoreOption()},
       RunGraphSync},
  };
}

}  // namespace weir::cli
