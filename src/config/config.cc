#include "config/config.h"

#include "base/limits.h"
#include "base/text.h"
#include "base/yaml.h"
#include "config/section.h"

namespace weir {

Result<Config> ParseConfig(std::string_view bytes) {
  if (bytes.size() > kMaxSchemaBytes) {
    return Fail(ErrorKind::kLimit, "larger than the limit of {} MiB", kMaxSchemaBytes >> 20);
  }
  WEIR_ASSIGN_OR_RETURN(const std::string text, DecodeText(bytes));
  WEIR_ASSIGN_OR_RETURN(const Json root, ParseYaml(text));
  const Json& stated = root["formatVersion"];
  const int64_t version = stated.AsInt().value_or(0);
  // Before the keys: a newer format has keys of its own, and they are not misspellings.
  if (version > kStoreFormatVersion) {
    return Fail(ErrorKind::kUnsupported,
                "the store has format version {}, and this Weir reads up to {}; upgrade Weir",
                version, kStoreFormatVersion);
  }
  if (root.is_object()) {
    WEIR_RETURN_IF_ERROR(Section::Of(
        root, {"formatVersion", "typeMappings", "policies", "approvers", "exemptions", "severities",
               "alerts", "sources", "regions", "deployment", "server", "neo4j"}));
  }
  if (version < 1) return InvalidAt(stated, "expected 'formatVersion: {}'", kStoreFormatVersion);
  Config config{.format_version = static_cast<int>(version)};
  WEIR_ASSIGN_OR_RETURN(config.type_mappings, ParseTypeMappings(root["typeMappings"]));
  WEIR_ASSIGN_OR_RETURN(config.governance, ParseGovernance(root));
  WEIR_ASSIGN_OR_RETURN(config.alerts, ParseAlertSettings(root));
  WEIR_ASSIGN_OR_RETURN(config.deployment, ParseDeploymentSettings(root));
  WEIR_ASSIGN_OR_RETURN(config.server, ParseServerSettings(root));
  WEIR_ASSIGN_OR_RETURN(config.neo4j, ParseNeo4jSettings(root));
  return config;
}

std::string InitialConfig() {
  return Format("# This repository is a Weir schema store.\nformatVersion: {}\n",
                kStoreFormatVersion);
}

}  // namespace weir
