#include "graph/graph.h"

#include <algorithm>

namespace weir::graph {

std::optional<NodeId> Graph::Find(std::string_view id) const {
  const auto found = by_id_.find(id);
  return found == by_id_.end() ? std::nullopt : std::optional(found->second);
}

std::span<const Edge> Graph::EdgesFrom(NodeId node) const {
  return std::ranges::equal_range(edges_, node, {}, &Edge::from);
}

std::span<const NodeId> Graph::FieldsOf(NodeId holder) const {
  return std::ranges::equal_range(fields_, holder, {},
                                  [this](NodeId field) { return nodes_[field].holder; });
}

}  // namespace weir::graph
