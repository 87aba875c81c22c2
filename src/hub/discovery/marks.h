// The change marks that let an incremental scan pass over what has not changed.
#pragma once

#include "hub/discovery/report.h"
#include "hub/discovery/survey.h"
#include "state/database.h"

namespace weir::hub {

Result<Marks> LoadMarks(state::Database& state, const Source& source);

// Only once `done` is committed.
Status SaveMarks(state::Database& state, const Source& source, const Discovery& done);

}  // namespace weir::hub
