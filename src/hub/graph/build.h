// Builds the graph of one commit, with what has been observed.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "graph/graph.h"
#include "hub/drift/drift.h"
#include "hub/graph/outline.h"
#include "state/database.h"
#include "store/store.h"

namespace weir::hub {

struct StoreGraph {
  graph::Graph graph;
  std::string commit;
  std::vector<store::Subject> subjects;  // by name, then context
  std::vector<Drift> links;              // only of a complete one
  std::vector<std::string> warnings;     // about what could not be read, and is left out
  std::unordered_map<graph::NodeId, graph::NodeId> own_datasets;

  // Where a node's data lies: a schema's own table, topic or API, or else in the node itself.
  graph::NodeId PlaceOf(graph::NodeId node) const;
};

struct GraphOptions {
  // With what no walk needs, and takes most of the time: the hashes of superseded versions,
  // COMPATIBLE_WITH, and which links drift.
  bool is_complete = false;
  // If given, superseded versions are left out, and only the Schemas of these ids have fields.
  std::optional<std::set<std::string>> only_fields_of;
  Outlines* outlines = nullptr;       // those of earlier builds; may be null
  std::function<bool()> interrupted;  // may be null
};

Result<StoreGraph> BuildGraph(const store::Store& store, state::Database& state,
                              const GraphOptions& options = {});

// With the state of this machine, if it has one.
Result<StoreGraph> BuildGraph(const store::Store& store, const GraphOptions& options = {});

}  // namespace weir::hub
