// Questions of the graph, and its mirror in Neo4j.
#include "graph/drawing.h"
#include "graph/json.h"
#include "hub/graph/live_graph.h"
#include "hub/graph/neo4j.h"
#include "hub/graph/questions.h"
#include "hub/service/released.h"
#include "server/api/handlers.h"

namespace weir::server::api {
namespace {

using HeldGraph = hub::LiveGraph::Held;

Response GraphNotReady() {
  Response response = ErrorResponse(503, "the graph is still being built; try again");
  response.headers.push_back({"Retry-After", "5"});
  return response;
}

Json GraphAge(const HeldGraph& held) {
  return Json::Object({{"commit", TextOrNull(held.built->commit)}, {"stale", held.is_stale}});
}

Result<Response> AskGraph(const Call& call,
                          const std::function<Result<Json>(const HeldGraph&)>& answer) {
  WEIR_ASSIGN_OR_RETURN(const HeldGraph held, call.api.graph.Current());
  if (held.built == nullptr) return GraphNotReady();
  WEIR_ASSIGN_OR_RETURN(Json reply, answer(held));
  const Json age = GraphAge(held);
  for (const auto& [key, value] : age.members()) reply.Add(key, value);
  return JsonResponse(reply);
}

Result<std::string> NeededQuery(const Call& call, std::string_view name) {
  std::string value = call.Query(name);
  if (value.empty()) return Invalid("the parameter '{}' is needed", name);
  return value;
}

Result<hub::GraphQuestion> GraphQuestionOf(const Call& call, size_t usual_limit) {
  if (call.Query("subject").empty() == call.Query("node").empty()) {
    return Invalid("give one of the parameters 'subject' and 'node'");
  }
  const std::string columns = call.Query("columns");
  if (!columns.empty() && columns != "true" && columns != "false") {
    return Invalid("'columns' must be true or false");
  }
  hub::GraphQuestion question{.start = call.Query("subject") + call.Query("node"),
                              .field = call.Query("field"),
                              .with_fields = columns == "true"};
  WEIR_ASSIGN_OR_RETURN(question.depth, call.QueryCount("depth", graph::kUnlimited));
  WEIR_ASSIGN_OR_RETURN(question.limit, call.QueryCount("limit", usual_limit));
  return question;
}

// With the `diagram` that the request asks for, if it does.
Result<Json> WithDiagram(const Call& call, const graph::Graph& graph,
                         std::span<const graph::Reach> reaches, Json reply) {
  const std::string kind = call.Query("diagram");
  if (kind.empty()) return reply;
  if (kind != "mermaid" && kind != "dot") return Invalid("'diagram' must be mermaid or dot");
  const graph::View view = graph::View::Of(graph, reaches);
  reply.Add("diagram", kind == "dot" ? DrawDot(graph, view) : DrawMermaid(graph, view));
  return reply;
}

Result<Json> ViewReply(const Call& call, const graph::Graph& graph,
                       std::span<const graph::Reach> reaches) {
  return WithDiagram(call, graph, reaches, ViewAsJson(graph, graph::View::Of(graph, reaches)));
}

}  // namespace

Result<Response> GraphSummary(const Call& call) {
  return AskGraph(call, [&](const HeldGraph& held) {
    Json summary = hub::SummarizeGraph(*held.built);
    summary.Add("error", TextOrNull(held.error));
    summary.Add("neo4j", call.api.graph.mirror().Describe());
    return summary;
  });
}

Result<Response> GraphNodes(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const size_t limit, call.QueryCount("limit", 100));
  return AskGraph(call, [&](const HeldGraph& held) {
    return hub::SearchNodes(held.built->graph, call.Query("q"), call.Query("label"), limit);
  });
}

Result<Response> GraphNode(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const std::string id, NeededQuery(call, "id"));
  return AskGraph(call, [&](const HeldGraph& held) { return hub::DescribeNode(*held.built, id); });
}

Result<Response> GraphLineage(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const hub::GraphQuestion question, GraphQuestionOf(call, 1'000));
  return AskGraph(call, [&](const HeldGraph& held) -> Result<Json> {
    WEIR_ASSIGN_OR_RETURN(
        const auto reaches,
        hub::Lineage(*held.built, question, call.request.Query("direction").value_or("both")));
    return ViewReply(call, held.built->graph, reaches);
  });
}

Result<Response> GraphDownstream(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const hub::GraphQuestion question, GraphQuestionOf(call, 100'000));
  WEIR_ASSIGN_OR_RETURN(const HeldGraph held, call.api.graph.Current());
  if (held.built == nullptr) return GraphNotReady();
  const graph::Graph& graph = held.built->graph;
  WEIR_ASSIGN_OR_RETURN(const graph::Reach reach, hub::Impact(*held.built, question));
  WEIR_ASSIGN_OR_RETURN(const Json more, WithDiagram(call, graph, {&reach, 1}, GraphAge(held)));
  return Response{.body = ImpactAsText(graph, reach, more)};
}

Result<Response> GraphFeeds(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const std::string topic, NeededQuery(call, "topic"));
  return AskGraph(call, [&](const HeldGraph& held) -> Result<Json> {
    const graph::Graph& graph = held.built->graph;
    WEIR_ASSIGN_OR_RETURN(const graph::Reach reach, hub::Feeders(*held.built, topic));
    return WithDiagram(call, graph, {&reach, 1}, hub::FeedersAsJson(graph, reach));
  });
}

Result<Response> GraphPath(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const std::string from, NeededQuery(call, "from"));
  WEIR_ASSIGN_OR_RETURN(const std::string to, NeededQuery(call, "to"));
  return AskGraph(call, [&](const HeldGraph& held) -> Result<Json> {
    WEIR_ASSIGN_OR_RETURN(const graph::Reach route, hub::PathBetween(*held.built, from, to));
    return ViewReply(call, held.built->graph, {&route, 1});
  });
}

Result<Response> GraphPii(const Call& call) {
  return AskGraph(call, [](const HeldGraph& held) {
    return PiiAsJson(held.built->graph, FollowPii(held.built->graph));
  });
}

Result<Response> GraphUnused(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const size_t days, call.QueryCount("days", 90));
  return AskGraph(call, [&](const HeldGraph& held) {
    return hub::UnusedSchemas(*held.built, call.api.state, static_cast<int64_t>(days));
  });
}

Result<Response> GraphDrift(const Call& call) {
  return AskGraph(call,
                  [](const HeldGraph& held) { return hub::DriftingLinks(held.built->links); });
}

Result<Response> QueryGraph(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const Section body, Section::Of(call.body, {"query", "parameters"}));
  WEIR_ASSIGN_OR_RETURN(const std::string cypher, body.RequiredText("query"));
  WEIR_ASSIGN_OR_RETURN(const Config config,
                        call.api.registry.Current().and_then(hub::ReleasedConfig));
  return call.ReadingOthers([&]() -> Result<Response> {
    const Result<Json> rows = hub::RunCypher(config, cypher, call.body["parameters"]);
    if (rows) return JsonResponse(*rows);
    // It is not the request that is too large, nor this server that has failed.
    if (rows.error().kind == ErrorKind::kLimit) return ErrorResponse(422, rows.error().message);
    if (rows.error().kind == ErrorKind::kIo) return ErrorResponse(502, rows.error().message);
    return std::unexpected(rows.error());
  });
}

Result<Response> SyncGraph(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const Section body, Section::Of(call.body, {"rebuild"}));
  WEIR_ASSIGN_OR_RETURN(const std::optional<bool> rebuilds, body.Flag("rebuild"));
  WEIR_RETURN_IF_ERROR(
      call.api.registry.Current().and_then(hub::ReleasedConfig).and_then(hub::Neo4jOf));
  WEIR_RETURN_IF_ERROR(call.api.graph.Current());
  call.api.graph.mirror().Repeat(rebuilds.value_or(false));
  return JsonResponse(Json::Object({{"neo4j", call.api.graph.mirror().Describe()}}), 202);
}

}  // namespace weir::server::api
