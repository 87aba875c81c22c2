#pragma once

#include "state/database.h"

namespace weir::hub {

// How far back analytics can look.
inline constexpr int kDaysOfHistory = 400;

// Holds each table of observations to its age and size, which docs/lineage.md lists.
Status ExpireObservations(state::Database& state);

}  // namespace weir::hub
