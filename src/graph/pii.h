// Where personal data lies, and where it goes.
#pragma once

#include <vector>

#include "graph/graph.h"

namespace weir::graph {

// A field that gets personal data from another, or an application that reads it.
struct Exposure {
  NodeId node = kNoNode;
  NodeId origin = kNoNode;  // the nearest field of personal data that it comes from
  bool is_untokenized = false;
  bool is_untagged = false;
};

// A consumer that may read clear personal data, and does not say where that goes.
struct Untraced {
  NodeId consumer = kNoNode;
  NodeId dataset = kNoNode;
};

struct PiiFlow {
  std::vector<NodeId> schemas;  // with a field of personal data
  std::vector<Exposure> exposures;
  std::vector<Untraced> untraced;
};

// A field of personal data counts as clear unless tokens or masked values are known to reach it.
PiiFlow FollowPii(const Graph& graph);

}  // namespace weir::graph
