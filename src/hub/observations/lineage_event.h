// Reading an OpenLineage event. Only names are kept: SQL and the other facets may hold values.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "hub/observations/run_facts.h"

namespace weir::hub {

struct LineageEvent {
  int64_t time = 0;    // in milliseconds since 1970
  std::string run_id;  // empty for a JobEvent or a DatasetEvent
  RunFacts facts;      // none for a DatasetEvent
  std::vector<Dataset> datasets;
  // From symlinks. A path without a table has had its symlinks deleted.
  std::map<std::string, std::optional<Dataset>> tables_by_path;
};

// An error names the member.
Result<LineageEvent> ParseLineageEvent(const Json& tree);

}  // namespace weir::hub
