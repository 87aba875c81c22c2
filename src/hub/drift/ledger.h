// The drifts that people have been told of, so that each is told once, and again when it ends.
#pragma once

#include <span>
#include <string>

#include "config/alerts.h"
#include "hub/drift/drift.h"
#include "state/database.h"

namespace weir::hub {

struct Sighting {
  std::string source;             // empty for links
  std::span<const Drift> drifts;  // with those that are in sync, which ends their drift
  bool is_complete = false;       // so that a drift that is not among them has ended, too
  // They are about to be committed. One alert says all, and none follows when they end.
  bool is_being_recorded = false;
};

// Opens and closes drifts, and queues their alerts. Doing it twice changes nothing more.
Status NoteDrifts(state::Database& state, const AlertSettings& alerts, const Sighting& sighting);

// The open drifts and the latest others, newest first: DriftAsJson, with {id, state, openedAt,
// closedAt}. The state is open, recorded, resolved or superseded.
Result<Json> DriftHistory(state::Database& state, size_t most);

}  // namespace weir::hub
