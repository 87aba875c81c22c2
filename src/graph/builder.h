#pragma once

#include <string_view>
#include <unordered_set>

#include "graph/graph.h"

namespace weir::graph {

class Builder {
 public:
  Builder();

  // It copies the node's texts. If the id is taken, that node stays, and gains the owner if it has
  // none.
  NodeId Add(Node node);
  // Of edges with the same ends and type one is kept, which is assumed only if all are, drifts if
  // any does, and carries the most that any does.
  void Connect(const Edge& edge) { graph_.edges_.push_back(edge); }

  // Valid until the next Add.
  const Node& operator[](NodeId node) const { return graph_[node]; }
  std::optional<NodeId> Find(std::string_view id) const { return graph_.Find(id); }

  Graph Finish() &&;

 private:
  std::string_view Copy(std::string_view text);
  // For texts that many nodes have alike.
  std::string_view Share(std::string_view text);
  void MergeEdges();
  void IndexArcs(Toward toward);
  void IndexFields();

  Graph graph_;
  std::unordered_set<std::string_view> shared_;
};

}  // namespace weir::graph
