#pragma once

#include <functional>

#include "compare/jsonschema/node.h"

namespace weir::jsonschema {

// Offers numbers that `shapes` may all allow, the plainest first, until `offer` returns true. If
// they allow any number of `kinds`, it is in practice among these.
void OfferNumbers(const Nodes& shapes, Kinds kinds, const std::function<bool(Json)>& offer);

}  // namespace weir::jsonschema
