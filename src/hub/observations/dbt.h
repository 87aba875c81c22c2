// A dbt manifest as flows of lineage.json: a job for each model, snapshot and seed, and an
// application for each exposure.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "hub/observations/declared.h"

namespace weir::hub {

struct DbtProject {
  std::string name;
  std::vector<Flow> flows;
};

// Nothing if `file` is not one of dbt's.
Result<std::optional<DbtProject>> ReadDbtManifest(const std::filesystem::path& file);

struct DbtImportRequest {
  std::filesystem::path store;
  std::string branch;
  bool dry_run = false;
};

struct DbtImport {
  FlowCounts counts;
  std::optional<std::string> commit;
};

// Replaces what an earlier import of the project wrote, and nothing else.
Result<DbtImport> ImportDbtProject(const DbtProject& project, const DbtImportRequest& request);

}  // namespace weir::hub
