#include "graph/builder.h"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

namespace weir::graph {
namespace {

// The end that a walk in that direction leaves, and the one that it reaches.
std::pair<NodeId, NodeId> EndsOf(const Edge& edge, Toward toward) {
  const bool flows_along = edge.type <= EdgeType::kWritesTo;
  return flows_along == (toward == Toward::kDownstream) ? std::pair(edge.from, edge.to)
                                                        : std::pair(edge.to, edge.from);
}

bool CarriesFlow(const Edge& edge) { return edge.type <= EdgeType::kDerivedFrom; }

}  // namespace

Builder::Builder() { graph_.texts_ = std::make_unique<std::pmr::monotonic_buffer_resource>(); }

std::string_view Builder::Copy(std::string_view text) {
  if (text.empty()) return {};
  char* copy = static_cast<char*>(graph_.texts_->allocate(text.size(), 1));
  std::ranges::copy(text, copy);
  return {copy, text.size()};
}

std::string_view Builder::Share(std::string_view text) {
  const auto found = shared_.find(text);
  return found != shared_.end() ? *found : *shared_.insert(Copy(text)).first;
}

NodeId Builder::Add(Node node) {
  if (const std::optional<NodeId> known = Find(node.id)) {
    std::string_view& owner = graph_.nodes_[*known].owner;
    if (owner.empty()) owner = Share(node.owner);
    return *known;
  }
  node.id = Copy(node.id);
  node.name = node.id.ends_with(node.name) ? node.id.substr(node.id.size() - node.name.size())
                                           : Copy(node.name);
  node.owner = Share(node.owner);
  node.properties = node.label == Label::kField ? Share(node.properties) : Copy(node.properties);
  const auto added = static_cast<NodeId>(graph_.size());
  graph_.by_id_.emplace(node.id, added);
  graph_.nodes_.push_back(node);
  return added;
}

void Builder::MergeEdges() {
  std::vector<Edge>& edges = graph_.edges_;
  const auto key = [](const Edge& edge) { return std::tuple(edge.from, edge.type, edge.to); };
  std::ranges::sort(edges, {}, key);
  size_t kept = 0;
  for (const Edge& edge : edges) {
    if (kept == 0 || key(edges[kept - 1]) != key(edge)) {
      edges[kept++] = edge;
      continue;
    }
    Edge& first = edges[kept - 1];
    first.is_assumed = first.is_assumed && edge.is_assumed;
    first.drifts = first.drifts || edge.drifts;
    first.carries = std::min(first.carries, edge.carries);
  }
  edges.resize(kept);
  edges.shrink_to_fit();
}

void Builder::IndexArcs(Toward toward) {
  auto& [starts, arcs] = graph_.sides_[static_cast<size_t>(toward)];
  starts.assign(graph_.size() + 1, 0);
  for (const Edge& edge : graph_.edges_) {
    if (CarriesFlow(edge)) ++starts[EndsOf(edge, toward).first + 1];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  arcs.resize(starts.back());
  std::vector<uint32_t> next = starts;
  for (const Edge& edge : graph_.edges_) {
    if (!CarriesFlow(edge)) continue;
    const auto [here, there] = EndsOf(edge, toward);
    arcs[next[here]++] = {there, graph_[there].label, edge.type, edge.carries, edge.is_assumed};
  }
}

void Builder::IndexFields() {
  for (NodeId node = 0; node < graph_.size(); ++node) {
    if (graph_[node].label == Label::kField) graph_.fields_.push_back(node);
  }
  std::ranges::sort(graph_.fields_, {}, [this](NodeId field) {
    return std::pair(graph_[field].holder, graph_[field].name);
  });
}

Graph Builder::Finish() && {
  graph_.nodes_.shrink_to_fit();
  MergeEdges();
  IndexArcs(Toward::kDownstream);
  IndexArcs(Toward::kUpstream);
  IndexFields();
  return std::move(graph_);
}

}  // namespace weir::graph
