#pragma once

#include "compare/jsonschema/node.h"
#include "compare/jsonschema/relation.h"

namespace weir::jsonschema {

// What the steps of one trial share.
struct Workspace {
  Graph graph;
  Twins twins;
  size_t size = 0;  // of the documents, in JSON values. Each step has a Budget in proportion
};

}  // namespace weir::jsonschema
