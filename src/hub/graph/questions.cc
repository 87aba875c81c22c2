#include "hub/graph/questions.h"

#include <algorithm>
#include <array>

#include "base/clock.h"
#include "base/text.h"
#include "graph/fields.h"
#include "graph/json.h"
#include "hub/graph/targets.h"
#include "hub/observations/flows.h"
#include "store/metadata.h"

namespace weir::hub {
namespace {

using graph::Graph;
using graph::Label;
using graph::NodeId;
using graph::Reach;
using graph::Toward;

graph::WalkOptions WalkFor(const GraphQuestion& question, Toward toward) {
  return {toward, question.depth, question.limit, question.with_fields};
}

}  // namespace

Result<std::vector<Reach>> Lineage(const StoreGraph& built, const GraphQuestion& question,
                                   std::string_view direction) {
  if (direction != "both" && direction != "upstream" && direction != "downstream") {
    return Invalid("'direction' must be upstream, downstream or both");
  }
  const Graph& graph = built.graph;
  WEIR_ASSIGN_OR_RETURN(std::vector<NodeId> starts, FindNodes(built, question.start));
  if (!question.field.empty()) {
    WEIR_ASSIGN_OR_RETURN(starts, FindFields(graph, starts.front(), question.field));
  }
  std::vector<Reach> reaches;
  if (direction != "upstream") {
    reaches.push_back(Walk(graph, starts, WalkFor(question, Toward::kDownstream)));
  }
  if (direction == "downstream") return reaches;
  if (const NodeId first = starts.front(); graph[first].label == Label::kSchema) {
    starts = {built.PlaceOf(first), first};
  }
  reaches.push_back(Walk(graph, starts, WalkFor(question, Toward::kUpstream)));
  return reaches;
}

Result<Reach> Impact(const StoreGraph& built, const GraphQuestion& question) {
  const Graph& graph = built.graph;
  const graph::WalkOptions options = WalkFor(question, Toward::kDownstream);
  WEIR_ASSIGN_OR_RETURN(const std::vector<NodeId> starts, FindNodes(built, question.start));
  if (const graph::Node& first = graph[starts.front()]; first.label == Label::kField) {
    if (!question.field.empty()) return Invalid("'{}' is a field already", question.start);
    return FieldImpact(graph, graph::FieldsAt(graph, first.holder, first.name), {&first.holder, 1},
                       options);
  }
  if (question.field.empty()) return Walk(graph, starts, options);
  WEIR_ASSIGN_OR_RETURN(const auto fields, FindFields(graph, starts.front(), question.field));
  return FieldImpact(graph, fields, starts, options);
}

Result<Reach> Feeders(const StoreGraph& built, std::string_view topic) {
  WEIR_ASSIGN_OR_RETURN(const auto found, FindNodes(built, topic, Label::kKafkaTopic));
  return Walk(built.graph, std::array{built.PlaceOf(found.front())}, {Toward::kUpstream});
}

Json FeedersAsJson(const Graph& graph, const Reach& feeders) {
  Json starts = Json::Array();
  Json tables = Json::Array();
  for (const graph::Step& step : feeders.steps) {
    if (step.depth == 0) starts.Push(graph[step.node].id);
    if (step.depth == 0 || graph[step.node].label != Label::kTable) continue;
    Json table = Brief(graph, step.node);
    table.Add("depth", step.depth);
    table.Add("via", graph[feeders.steps[step.parent].node].id);
    tables.Push(std::move(table));
  }
  return Json::Object({{"start", std::move(starts)}, {"tables", std::move(tables)}});
}

Result<Reach> PathBetween(const StoreGraph& built, std::string_view from, std::string_view to) {
  const Graph& graph = built.graph;
  WEIR_ASSIGN_OR_RETURN(const auto sources, FindNodes(built, from));
  WEIR_ASSIGN_OR_RETURN(const auto targets, FindNodes(built, to));
  // With a depth, the walk is strictly breadth first.
  const Reach all = Walk(graph, std::array{built.PlaceOf(sources.front()), sources.front()},
                         {.depth = graph.size()});
  return RouteTo(all, built.PlaceOf(targets.front()));
}

Result<Json> UnusedSchemas(const StoreGraph& built, state::Database& state, int64_t days) {
  constexpr int64_t kMillisPerDay = 86'400'000;
  WEIR_ASSIGN_OR_RETURN(const LastUses uses, LoadLastUses(state, built.subjects));
  const int64_t now = NowMillis();
  std::multimap<int64_t, Json> by_last_use;
  Json unobserved = Json::Array();
  for (const store::Subject& subject : built.subjects) {
    const std::optional<NodeId> node = LatestNode(built.graph, subject);
    if (!node || built.graph[*node].is_dropped) continue;
    Json entry = Brief(built.graph, *node);
    entry.Add("subject", subject.name);
    entry.Add("context", subject.context);
    const auto use = uses.find({subject.context, subject.name});
    if (use == uses.end()) {
      unobserved.Push(std::move(entry));
    } else if (now - use->second > days * kMillisPerDay) {
      entry.Add("lastUsedAt", store::Timestamp(use->second / 1000));
      entry.Add("idleDays", (now - use->second) / kMillisPerDay);
      by_last_use.emplace(use->second, std::move(entry));
    }
  }
  Json unused = Json::Array();
  for (auto& [moment, entry] : by_last_use) unused.Push(std::move(entry));
  return Json::Object(
      {{"days", days}, {"unused", std::move(unused)}, {"unobserved", std::move(unobserved)}});
}

Json DriftingLinks(const std::vector<Drift>& links) {
  Json drifted = Json::Array();
  Json unknown = Json::Array();
  for (const Drift& link : links) {
    if (link.status == Drift::Status::kDrifted) drifted.Push(DriftAsJson(link));
    if (link.status == Drift::Status::kUnknown) unknown.Push(DriftAsJson(link));
  }
  return Json::Object(
      {{"drifted", std::move(drifted)},
       {"unknown", std::move(unknown)},
       {"inSync", std::ranges::count(links, Drift::Status::kInSync, &Drift::status)}});
}

Result<Json> SearchNodes(const Graph& graph, std::string_view text, std::string_view label,
                         size_t limit) {
  if (!label.empty() && !std::ranges::contains(graph::kLabelNames, label)) {
    return Invalid("there is no label '{}'{}", label, DidYouMean(label, graph::kLabelNames));
  }
  const std::string wanted = ToLower(text);
  size_t total = 0;
  Json nodes = Json::Array();
  for (NodeId node = 0; node < graph.size(); ++node) {
    const graph::Node& each = graph[node];
    if (label.empty() ? each.label == Label::kField : Name(each.label) != label) continue;
    if (each.is_superseded || each.is_implied || !ToLower(each.name).contains(wanted)) continue;
    if (total++ < limit) nodes.Push(Brief(graph, node));
  }
  return Json::Object({{"total", total}, {"nodes", std::move(nodes)}});
}

Result<Json> DescribeNode(const StoreGraph& built, std::string_view name) {
  WEIR_ASSIGN_OR_RETURN(const std::vector<NodeId> found, FindNodes(built, name));
  std::vector<NodeId> held = AllFields(built.graph, found.front());
  std::ranges::sort(held);  // into the order of the source
  Json fields = Json::Array();
  for (const NodeId field : held) fields.Push(NodeAsJson(built.graph, field));
  Json node = NodeAsJson(built.graph, found.front());
  node.Add("fields", std::move(fields));
  return node;
}

Json SummarizeGraph(const StoreGraph& built) {
  using graph::Exposure;
  const graph::PiiFlow pii = FollowPii(built.graph);
  Json summary = CountsAsJson(built.graph);
  summary.Add("pii",
              Json::Object({
                  {"schemas", pii.schemas.size()},
                  {"untokenized", std::ranges::count_if(pii.exposures, &Exposure::is_untokenized)},
                  {"untagged", std::ranges::count_if(pii.exposures, &Exposure::is_untagged)},
              }));
  summary.Add("driftingLinks",
              std::ranges::count(built.links, Drift::Status::kDrifted, &Drift::status));
  summary.Add("warnings", StringList(built.warnings));
  return summary;
}

}  // namespace weir::hub
