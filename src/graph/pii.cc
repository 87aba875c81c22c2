#include "graph/pii.h"

#include <set>

#include "graph/fields.h"

namespace weir::graph {
namespace {

// For each node, the nearest of `sources` from which a chain of one or more arcs that all pass
// `admits` leads to it, or kNoNode.
template <typename Admits>
std::vector<NodeId> Origins(const Graph& graph, const std::vector<NodeId>& sources, Admits admits) {
  std::vector<NodeId> origins(graph.size(), kNoNode);
  std::vector<std::pair<NodeId, NodeId>> queue;
  queue.reserve(sources.size());
  for (const NodeId source : sources) queue.emplace_back(source, source);
  for (size_t next = 0; next < queue.size(); ++next) {
    const auto [node, origin] = queue[next];
    for (const Arc& arc : graph.Arcs(node, Toward::kDownstream)) {
      if (origins[arc.node] != kNoNode || !admits(arc)) continue;
      origins[arc.node] = origin;
      if (arc.label == Label::kField) queue.emplace_back(arc.node, origin);
    }
  }
  return origins;
}

bool CarriesAnything(const Arc& arc) {
  return arc.label == Label::kField && arc.carries != Carries::kNothing;
}

// The fields of personal data that nothing upstream has tokenized or masked.
std::vector<NodeId> ClearSources(const Graph& graph, const std::vector<NodeId>& personal) {
  std::vector<NodeId> disguised;
  std::vector<bool> is_disguised(graph.size());
  for (NodeId node = 0; node < graph.size(); ++node) {
    if (graph[node].label != Label::kField) continue;
    bool found = graph[node].is_protected;
    for (const Arc& arc : graph.Arcs(node, Toward::kUpstream)) {
      found = found || arc.carries == Carries::kTokens || arc.carries == Carries::kMasked;
    }
    if (found) disguised.push_back(node);
    is_disguised[node] = found;
  }
  const std::vector<NodeId> inherited = Origins(graph, disguised, CarriesAnything);
  std::vector<NodeId> sources = personal;
  std::erase_if(sources, [&](NodeId at) { return is_disguised[at] || inherited[at] != kNoNode; });
  return sources;
}

std::vector<Untraced> UntracedFrom(const Graph& graph, const std::set<NodeId>& holders) {
  std::set<NodeId> datasets;
  for (const NodeId holder : holders) {
    if (IsDataset(graph[holder].label)) datasets.insert(holder);
    for (const NodeId dataset : DatasetsOf(graph, holder)) datasets.insert(dataset);
  }
  std::vector<Untraced> untraced;
  for (const NodeId dataset : datasets) {
    for (const Arc& arc : graph.Arcs(dataset, Toward::kDownstream)) {
      if (arc.is_assumed) untraced.push_back({arc.node, dataset});
    }
  }
  return untraced;
}

}  // namespace

PiiFlow FollowPii(const Graph& graph) {
  std::vector<NodeId> personal;
  std::set<NodeId> schemas;
  for (NodeId node = 0; node < graph.size(); ++node) {
    if (!graph[node].is_pii) continue;
    personal.push_back(node);
    if (graph[graph[node].holder].label == Label::kSchema) schemas.insert(graph[node].holder);
  }
  const std::vector<NodeId> sources = ClearSources(graph, personal);
  const std::vector<NodeId> clear = Origins(graph, sources, [&](const Arc& arc) {
    if (arc.label != Label::kField) return arc.label == Label::kApplication;
    return arc.carries == Carries::kValues && !graph[arc.node].is_protected;
  });
  const std::vector<NodeId> any = Origins(graph, personal, CarriesAnything);

  PiiFlow flow{.schemas = {schemas.begin(), schemas.end()}};
  std::set<NodeId> clear_holders;
  for (const NodeId source : sources) clear_holders.insert(graph[source].holder);
  for (NodeId node = 0; node < graph.size(); ++node) {
    const bool is_clear = clear[node] != kNoNode;
    const bool is_untagged = any[node] != kNoNode && !graph[node].is_tagged;
    if (!is_clear && !is_untagged) continue;
    flow.exposures.push_back({node, is_clear ? clear[node] : any[node], is_clear, is_untagged});
    if (is_clear && graph[node].holder != kNoNode) clear_holders.insert(graph[node].holder);
  }
  flow.untraced = UntracedFrom(graph, clear_holders);
  return flow;
}

}  // namespace weir::graph
