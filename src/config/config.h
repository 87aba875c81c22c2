// weir.yaml, the file that makes a Git repository a store.
#pragma once

#include <string>
#include <string_view>

#include "base/result.h"
#include "config/alerts.h"
#include "config/deployment.h"
#include "config/neo4j.h"
#include "config/policies.h"
#include "config/server.h"
#include "formats/type_mapping.h"

namespace weir {

inline constexpr std::string_view kConfigFile = "weir.yaml";

// The newest layout of a store that this build reads, and the one that it writes.
inline constexpr int kStoreFormatVersion = 1;

struct Config {
  int format_version = kStoreFormatVersion;
  std::vector<TypeMapping> type_mappings;
  Governance governance;
  AlertSettings alerts;
  DeploymentSettings deployment;
  ServerSettings server;
  std::optional<Neo4jSettings> neo4j;
};

// `bytes` are the file as saved. An unknown key is an error: ignoring it could switch a rule off.
Result<Config> ParseConfig(std::string_view bytes);

// The weir.yaml of a new store.
std::string InitialConfig();

}  // namespace weir
