#pragma once

#include <filesystem>

#include "graph/graph.h"
#include "store/store.h"

namespace weir::hub {

// Writes nodes.json and edges.json, each a list with an item on a line, and returns their folder.
// If `folder` is empty it is the store's schema-graph, where Git is made to ignore the two.
Result<std::filesystem::path> ExportGraph(const store::Store& store, const graph::Graph& graph,
                                          std::filesystem::path folder);

}  // namespace weir::hub
