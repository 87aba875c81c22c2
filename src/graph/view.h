// A part of the graph to be drawn: what some walks have reached, and the edges among it.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "graph/walk.h"

namespace weir::graph {

struct View {
  struct Member {
    NodeId node = kNoNode;
    int64_t depth = 0;  // negative upstream
    bool is_certain = true;
  };
  // From where the data comes to where it goes, whichever way its edge points.
  struct Link {
    NodeId source = kNoNode;
    NodeId target = kNoNode;
    std::string_view type;
    Carries carries = Carries::kValues;
    bool is_assumed = false;
  };

  // A node that several have reached is as the first has it.
  static View Of(const Graph& graph, std::span<const Reach> reaches);

  std::vector<Member> members;
  std::vector<Link> links;
  bool is_truncated = false;
};

}  // namespace weir::graph
