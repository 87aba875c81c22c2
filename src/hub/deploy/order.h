#pragma once

#include <vector>

#include "hub/deploy/contexts.h"

namespace weir::hub {

// Each entry after what it refers to, and after its subject's earlier versions. A reference to what
// is not among `entries` is passed over, as is one that closes a circle.
std::vector<const registry::Entry*> InOrderOfNeed(const registry::Entries& entries);

}  // namespace weir::hub
