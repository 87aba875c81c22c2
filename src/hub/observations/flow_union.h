#pragma once

#include <span>

#include "hub/observations/flows.h"

namespace weir::hub {

// All that any of `parts` reads, writes and links, each once and in an order that does not depend
// on theirs. The name, type, owner and code are those of the last part that has them.
Flow UniteFlows(std::span<const Flow> parts);

}  // namespace weir::hub
