// What the graph's commands share.
#pragma once

#include <span>

#include "cli/command.h"
#include "graph/walk.h"
#include "hub/graph/build.h"

namespace weir::cli {

// The graph of --store. It warns of what it had to leave out.
Result<hub::StoreGraph> LoadGraph(const Arguments& arguments,
                                  const hub::GraphOptions& options = {});

// --format text|tree|json|yaml|mermaid|dot
Option DrawingFormatOption();
bool WantsTree(const Arguments& arguments);
// Whether --format asks for a diagram, which it has then printed.
bool PrintDiagram(const Arguments& arguments, const graph::Graph& graph,
                  std::span<const graph::Reach> reaches);

// A node of a report as a cell of a table: "orders-value@2: amount".
std::string NodeCell(const Json& node);

}  // namespace weir::cli
