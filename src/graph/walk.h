// Follows the data. A walk meets each node once, so cycles are safe, and it takes time for what it
// reaches, not for the graph.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "graph/graph.h"

namespace weir::graph {

inline constexpr size_t kUnlimited = std::numeric_limits<size_t>::max();

struct Step {
  NodeId node = kNoNode;
  uint32_t parent = 0;  // the index of the step that led here, unless `depth` is 0
  uint32_t depth = 0;
  // False where a field was followed to a consumer that does not say which fields it reads.
  bool is_certain = true;
};

struct Reach {
  Toward toward = Toward::kDownstream;
  std::vector<Step> steps;  // the starts, and then each after its parent
  bool is_truncated = false;
};

struct WalkOptions {
  Toward toward = Toward::kDownstream;
  size_t depth = kUnlimited;
  size_t limit = kUnlimited;  // of nodes, beyond the starts
  bool with_fields = false;   // a walk from fields always has them
};

// From schemas or datasets, all that the data reaches. From fields, only the fields and the readers
// that are linked to them.
Reach Walk(const Graph& graph, std::span<const NodeId> starts, const WalkOptions& options);

// Whether a walk that has come to `node` in that direction would go on over `arc`.
bool Follows(const Graph& graph, NodeId node, const Arc& arc, Toward toward, bool with_fields);

// What a change to `fields` touches. Certain are the fields derived from them, where those lie, and
// who reads them. The rest is what may read them or is written by a reader, and all downstream of
// that; and likewise whatever refers to one of `embedded`.
Reach FieldImpact(const Graph& graph, std::span<const NodeId> fields,
                  std::span<const NodeId> embedded, const WalkOptions& options);

// Only the steps that lead to `node`; none if it was not reached.
Reach RouteTo(const Reach& reach, NodeId node);

// The reached fields of each step that holds any, by the step's index.
std::unordered_map<size_t, std::vector<NodeId>> ColumnsOf(const Graph& graph, const Reach& reach);

}  // namespace weir::graph
