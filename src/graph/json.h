// The graph and its answers as JSON. Users' scripts and the UI depend on the keys.
#pragma once

#include <string>

#include "base/json.h"
#include "graph/pii.h"
#include "graph/view.h"

namespace weir::graph {

// {id, label, name, owner}, and a field's `holder` and `holderName`.
Json Brief(const Graph& graph, NodeId node);

// Each is a scalar or a list of texts, and none is null: Neo4j takes them as they are.
Json Properties(const Graph& graph, NodeId node);
Json Properties(const Graph& graph, const Edge& edge);

// Brief, with its `properties`.
Json NodeAsJson(const Graph& graph, NodeId node);
Json EdgeAsJson(const Graph& graph, const Edge& edge);

// {nodes, edges, truncated}. Each node says how many of its neighbours are left out.
Json ViewAsJson(const Graph& graph, const View& view);

// {start, impacted, counts, truncated} and then the members of `more`, as text: building the tree
// of a large answer would take many times as long as finding it.
std::string ImpactAsText(const Graph& graph, const Reach& reach, const Json& more);

Json PiiAsJson(const Graph& graph, const PiiFlow& flow);

// {nodes, edges}: how many there are of each label and type.
Json CountsAsJson(const Graph& graph);

}  // namespace weir::graph
