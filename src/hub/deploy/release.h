// Deploying from a clone, as the command line does.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "hub/deploy/deploy.h"

namespace weir::hub {

struct ReleaseRequest {
  std::filesystem::path store;  // if empty, the enclosing repository
  std::string branch;           // to commit on; if empty, the current one
  DeployOptions options;
};

struct Release {
  std::string revision;  // "origin/main"
  std::string commit;
  DeployReport report;
  Result<std::optional<std::string>> record;  // the commit of regional ids, if any were new
  std::vector<std::string> target_commits;    // of deployed tables, and of topics' subjects
  std::vector<std::string> warnings;
};

// Deploys the main branch with its own weir.yaml, whatever is checked out. With a remote it is the
// remote's, as last fetched: until a push succeeds, someone else may still take the same ids.
Result<Release> DeployRelease(const ReleaseRequest& request);

}  // namespace weir::hub
