// A store's Kafka subjects as a registry would hold them, and where the rules let each go.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "config/deployment.h"
#include "hub/deploy/contexts.h"
#include "store/store.h"

namespace weir::hub {

// Of a version's metadata.json: the `ruleSet` that a registry keeps with a schema. Weir runs none.
inline constexpr std::string_view kRegistryRuleSet = "registryRuleSet";

struct Inventory {
  struct Route {
    // Absent if nothing says where it goes: it then follows what refers to it.
    std::optional<std::vector<std::string>> regions;
    std::string decided_by;  // "the rule 'gdpr-*'"
    bool is_archived = false;
  };

  registry::Entries entries;  // an archived one counts as deleted
  std::map<registry::Key, Route> routes;
  std::map<registry::SubjectName, std::string> levels;
  std::vector<std::string> unrouted;
  std::vector<std::string> unused_rules;
};

// Fails if rules tie for any subject.
Result<Inventory> TakeInventory(const store::Store& store, std::span<const DeploymentRule> rules);

// A stored version in a registry's terms. `deleted` is left false.
registry::Entry EntryOf(const store::Version& version);

}  // namespace weir::hub
