// The store's part of the graph: versions, their fields, and the datasets and regions they are for.
#pragma once

#include "hub/graph/assembly.h"
#include "hub/graph/build.h"

namespace weir::hub {

Status AddSubjects(const store::Store& store, const LastUses& last_uses,
                   const GraphOptions& options, Assembly& assembly);

}  // namespace weir::hub
