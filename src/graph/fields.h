// How fields, schemas and datasets belong together.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "graph/graph.h"

namespace weir::graph {

// Whether `path` is `outer`, or is nested in it. All is within the empty path.
bool IsWithin(std::string_view path, std::string_view outer);

// The field at `path` and those nested in it. Failing that, the same in any letter case, or without
// the name of the type that a file of several puts in front.
std::vector<NodeId> FieldsAt(const Graph& graph, NodeId holder, std::string_view path);

// The tables, topics and APIs that a schema defines or is deployed to.
std::vector<NodeId> DatasetsOf(const Graph& graph, NodeId schema);
// The reverse, without superseded versions.
std::vector<NodeId> SchemasOf(const Graph& graph, NodeId dataset);

// Its name, and for a field its holder's too: "orders-value@2: amount".
std::string Title(const Graph& graph, NodeId node);

}  // namespace weir::graph
