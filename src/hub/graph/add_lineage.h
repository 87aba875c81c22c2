// What subjects' metadata says of their neighbours: `deploymentTargets` and `lineage`.
#pragma once

#include "hub/graph/weaver.h"

namespace weir::hub {

// Before anything looks for a dataset's columns: a target may get them from the subject.
void AddTargets(Assembly& assembly, Weaver& weaver);

void AddLineage(Assembly& assembly, Weaver& weaver);

}  // namespace weir::hub
