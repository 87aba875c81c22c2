// What the commands and the API ask of the graph.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "graph/walk.h"
#include "hub/graph/build.h"

namespace weir::hub {

struct GraphQuestion {
  std::string start;  // as for FindNodes
  std::string field;  // if empty, all of it
  size_t depth = graph::kUnlimited;
  size_t limit = graph::kUnlimited;  // of nodes, in each direction
  bool with_fields = false;
};

// `direction` is downstream, upstream or both; a walk for each, in that order.
Result<std::vector<graph::Reach>> Lineage(const StoreGraph& built, const GraphQuestion& question,
                                          std::string_view direction);

Result<graph::Reach> Impact(const StoreGraph& built, const GraphQuestion& question);

// All that is upstream of a topic, and its tables as {start, tables}.
Result<graph::Reach> Feeders(const StoreGraph& built, std::string_view topic);
Json FeedersAsJson(const graph::Graph& graph, const graph::Reach& feeders);

// A shortest way that data takes; without steps if there is none.
Result<graph::Reach> PathBetween(const StoreGraph& built, std::string_view from,
                                 std::string_view to);

// {days, unused, unobserved}: the subjects that were last used more than `days` ago, the longest
// first, and those of which no use is known.
Result<Json> UnusedSchemas(const StoreGraph& built, state::Database& state, int64_t days);

// {drifted, unknown, inSync}; the last is a count.
Json DriftingLinks(const std::vector<Drift>& links);

// {total, nodes}: those whose name holds `text` in any letter case. Fields only by their label.
Result<Json> SearchNodes(const graph::Graph& graph, std::string_view text, std::string_view label,
                         size_t limit);

// One node with its `fields`.
Result<Json> DescribeNode(const StoreGraph& built, std::string_view name);

// {nodes, edges, pii, driftingLinks, warnings}: counts, but for the last.
Json SummarizeGraph(const StoreGraph& built);

}  // namespace weir::hub
