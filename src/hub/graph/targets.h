// The nodes that a user means.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "hub/graph/build.h"

namespace weir::hub {

// `name` is a node's id, a `[:.context:]subject[@version]`, or the name of any other node but a
// field. There is one node, or else a subject's latest version and then those that others refer to.
// A node with the `preferred` label comes before a subject of the same name.
Result<std::vector<graph::NodeId>> FindNodes(const StoreGraph& built, std::string_view name,
                                             std::optional<graph::Label> preferred = {});

// Its field at `path` and those nested in it. Only a subject's latest version has fields.
Result<std::vector<graph::NodeId>> FindFields(const graph::Graph& graph, graph::NodeId node,
                                              std::string_view path);

// All of a schema's or a dataset's.
std::vector<graph::NodeId> AllFields(const graph::Graph& graph, graph::NodeId node);

// The subject's latest version that is in the graph.
std::optional<graph::NodeId> LatestNode(const graph::Graph& graph, const store::Subject& subject);

}  // namespace weir::hub
