#pragma once

#include "compare/jsonschema/node.h"

namespace weir::jsonschema {

// What `node` refuses, as an anyOf of the ways to break it: for {"maxLength": 3}, a string of four
// characters or more. For `unevaluated` it says too little, so a value must still be validated.
const Node* Opposite(const Node& node, Graph& graph);

}  // namespace weir::jsonschema
