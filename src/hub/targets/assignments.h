// Which version is meant for which topic or table.
#pragma once

#include <vector>

#include "hub/deploy/target.h"
#include "store/store.h"

namespace weir::hub::targets {

using Kind = TargetStatus::Kind;
using State = TargetStatus::State;

struct Assignment {
  store::Version version;
  TargetStatus status;
  bool is_listed = true;  // in `deploymentTargets`, or else implied by the subject's own name

  // Whether nothing has been found against it yet.
  bool is_open() const { return status.state == State::kMissing; }
  // A failure that another try may mend is kFailed, and any other a conflict.
  void Settle(const Status& done);
};

// What `deploymentTargets` list, and each Iceberg table that is ahead of its source. A target
// that two subjects claim is in conflict for both.
Result<std::vector<Assignment>> FindAssignments(const store::Store& store, const Config& config);

bool IsIcebergCatalog(const Source& source);

// The Iceberg REST sources whose subjects' names start as `table` does.
std::vector<const Source*> CatalogsOf(const std::string& table, const Config& config);

}  // namespace weir::hub::targets
