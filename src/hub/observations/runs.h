// A job's flow is what its last completed run did, with all that later runs and its latest JobEvent
// add. So a run that has only started, or has failed, takes nothing away.
#pragma once

#include "base/json.h"
#include "state/database.h"

namespace weir::hub {

// All of one OpenLineage event or none of it. Neither repeats nor the order of events matter.
Status RecordLineageEvent(state::Database& state, const Json& tree);

}  // namespace weir::hub
