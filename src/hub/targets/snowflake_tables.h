// The statements that would bring a Snowflake table to a version. Weir runs none of them.
#pragma once

#include "hub/targets/assignments.h"

namespace weir::hub::targets {

// An ALTER script if the store has the table as it was last imported, and else a CREATE.
Status PlanSnowflakeTable(const store::Store& store, const Config& config, Assignment& assignment);

}  // namespace weir::hub::targets
