// Keeps a copy of the graph in Neo4j.
//
// Each node there has the label Weir, and in `weirDigest` a hash of its properties and of the edges
// that leave it. That is written last, so Neo4j itself tells what is left to do, also after a run
// that failed. Other nodes, and edges of other types, are not touched.
#pragma once

#include <functional>

#include "config/neo4j.h"
#include "graph/graph.h"

namespace weir::graph::neo4j {

struct MirrorOptions {
  bool rebuilds = false;              // writes every node and edge, whatever Neo4j seems to have
  std::function<bool()> interrupted;  // asked between batches; may be null
};

struct Mirrored {
  size_t nodes_written = 0;
  size_t nodes_removed = 0;
  size_t nodes_unchanged = 0;
  size_t edges_written = 0;
};

Result<Mirrored> Mirror(const Graph& graph, const Neo4jSettings& settings,
                        const MirrorOptions& options = {});

}  // namespace weir::graph::neo4j
