#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "hub/drift/report.h"

namespace weir::hub {

struct DriftRequest {
  std::string source;  // a name, a URL or a path; if empty, all in weir.yaml
  bool alerts = false;
  std::filesystem::path store;  // if empty, the enclosing repository
};

struct DriftCheck {
  DriftReport report;
  std::vector<std::string> undelivered;  // why; the next run, or the server, tries again
};

Result<DriftCheck> CheckDrift(const DriftRequest& request);

}  // namespace weir::hub
