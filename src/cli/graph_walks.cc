// `weir lineage`, `weir impact` and `weir query`.
#include "cli/graph_commands.h"
#include "cli/graph_output.h"
#include "cli/output.h"
#include "cli/store_option.h"
#include "graph/drawing.h"
#include "graph/json.h"
#include "hub/graph/neo4j.h"
#include "hub/graph/questions.h"

namespace weir::cli {
namespace {

std::vector<Option> WalkOptionsWith(std::vector<Option> more) {
  more.insert(
      more.begin(),
      {{.name = "S",
        .help = "A subject[@version], or a table's, topic's, job's or application's name or id",
        .required = true},
       {.name = "--field", .help = "Follow only this field, and what is nested in it"},
       {.name = "--depth", .help = "Stop after so many steps", .kind = Option::Kind::kCount},
       {.name = "--columns", .help = "List the fields too", .kind = Option::Kind::kFlag}});
  more.insert(more.end(), {DrawingFormatOption(), StoreOption()});
  return more;
}

hub::GraphQuestion QuestionOf(const Arguments& arguments) {
  hub::GraphQuestion question{.start = arguments.Value("S"),
                              .field = arguments.Value("--field"),
                              .with_fields = arguments.Has("--columns")};
  if (const std::optional<int64_t> depth = arguments.Count("--depth")) question.depth = *depth;
  return question;
}

Result<Outcome> RunLineage(const Arguments& arguments) {
  WEIR_ASSIGN_OR_RETURN(const hub::StoreGraph built, LoadGraph(arguments));
  WEIR_ASSIGN_OR_RETURN(const auto reaches,
                        hub::Lineage(built, QuestionOf(arguments), arguments.Value("--direction")));
  if (WantsTree(arguments)) {
    for (size_t i = reaches.size(); i-- > 0;) {
      Print(Format("{}:\n{}{}",
                   reaches[i].toward == graph::Toward::kUpstream ? "Upstream" : "Downstream",
                   DrawTree(built.graph, reaches[i]), i > 0 ? "\n" : ""));
    }
  } else if (!PrintDiagram(arguments, built.graph, reaches)) {
    PrintReport(arguments, ViewAsJson(built.graph, graph::View::Of(built.graph, reaches)));
  }
  return Outcome::kFine;
}

Result<Outcome> RunImpact(const Arguments& arguments) {
  WEIR_ASSIGN_OR_RETURN(const hub::StoreGraph built, LoadGraph(arguments));
  WEIR_ASSIGN_OR_RETURN(const graph::Reach reach, hub::Impact(built, QuestionOf(arguments)));
  if (WantsTree(arguments)) {
    Print(DrawTree(built.graph, reach));
  } else if (!PrintDiagram(arguments, built.graph, {&reach, 1})) {
    WEIR_ASSIGN_OR_RETURN(const Json report, ParseJson(ImpactAsText(built.graph, reach, {})));
    PrintReport(arguments, report);
  }
  return Outcome::kFine;
}

// A value is JSON if it can be read as that, and otherwise text.
Result<Json> CypherParameters(const Arguments& arguments) {
  Json parameters = Json::Object();
  for (const std::string& given : arguments.Values("--param")) {
    const size_t equals = given.find('=');
    if (equals == 0 || equals == given.npos) return Invalid("--param takes NAME=VALUE");
    const std::string value = given.substr(equals + 1);
    parameters.Set(given.substr(0, equals), ParseJson(value).value_or(Json(value)));
  }
  return parameters;
}

Result<Outcome> RunQuery(const Arguments& arguments) {
  WEIR_ASSIGN_OR_RETURN(const Json parameters, CypherParameters(arguments));
  WEIR_ASSIGN_OR_RETURN(const store::Store store, store::Store::Open(arguments.Value("--store")));
  WEIR_ASSIGN_OR_RETURN(const Config config, store.ReadConfig());
  WEIR_ASSIGN_OR_RETURN(const Json result,
                        hub::RunCypher(config, arguments.Value("CYPHER"), parameters));
  if (*result["truncated"].AsBool()) {
    Warn(Format("only the first {} rows are shown, the limit that neo4j.query.maxRows sets",
                result["rows"].items().size()));
  }
  if (!WantsText(arguments)) {
    PrintReport(arguments, result);
    return Outcome::kFine;
  }
  std::vector<std::vector<std::string>> rows = {TextsOf(result["columns"])};
  for (const Json& row : result["rows"].items()) {
    std::vector<std::string>& cells = rows.emplace_back();
    for (const Json& value : row.items()) {
      cells.push_back(value.is_string() ? value.text() : ToJson(value));
    }
  }
  Print(Table(rows));
  return Outcome::kFine;
}

}  // namespace

Command LineageCommand() {
  return {.name = "lineage",
          .summary = "Show where a schema's data comes from, and where it goes",
          .example = "weir lineage main.silver.orders --field amount --format mermaid",
          .options = WalkOptionsWith({{.name = "--direction",
                                       .help = "Which way to look",
                                       .choices = {"both", "upstream", "downstream"},
                                       .default_value = "both"}}),
          .run = RunLineage};
}

Command ImpactCommand() {
  return {.name = "impact",
          .summary = "List what a change to a schema or a field would reach, with the owners",
          .example = "weir impact orders-value --field amount",
          .options = WalkOptionsWith({}),
          .run = RunImpact};
}

Command QueryCommand() {
  return {.name = "query",
          .summary = "Run Cypher, read-only, on the graph's mirror in Neo4j",
          .example = "weir query 'MATCH (t:Table) RETURN t.platform, count(*)'",
          .options = {{.name = "CYPHER", .help = "One statement", .required = true},
                      {.name = "--param",
                       .help = "NAME=VALUE for $NAME; a VALUE that is JSON is taken as that",
                       .kind = Option::Kind::kRepeated},
                      FormatOption(),
                      StoreOption()},
          .run = RunQuery};
}

}  // namespace weir::cli
