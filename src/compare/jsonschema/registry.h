// A schema registry's rules for JSON Schema.
#pragma once

#include <string>
#include <vector>

#include "compare/common/judge.h"
#include "compare/jsonschema/workspace.h"

namespace weir::jsonschema {

// A change that the registry does not look at. It is an obstacle if `writer` allows a value that
// `demand` refuses.
struct Doubt {
  const Node* writer;
  const Node* demand;
  Obstacle obstacle;
};

struct Differences {
  std::vector<Obstacle> obstacles;
  std::vector<Doubt> doubts;
};

// The schemas that a trial is about: the documents, or a definition of each.
struct Roots {
  const Node* writer;
  const Node* reader;
  std::string path;
};

Result<Differences> Differ(const Trial& trial, const std::vector<Roots>& roots, Workspace& space);

}  // namespace weir::jsonschema
