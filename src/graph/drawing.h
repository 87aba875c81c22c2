// Answers as text for people. Whatever a name holds stays text.
#pragma once

#include <string>

#include "graph/view.h"

namespace weir::graph {

// A line for each node, beneath the one over which it was reached.
std::string DrawTree(const Graph& graph, const Reach& reach);

std::string DrawMermaid(const Graph& graph, const View& view);
std::string DrawDot(const Graph& graph, const View& view);

}  // namespace weir::graph
