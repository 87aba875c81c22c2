#include "hub/deploy/inventory.h"

#include <algorithm>

#include "hub/deploy/rules.h"
#include "hub/register_version.h"
#include "store/layout.h"

namespace weir::hub {
namespace {

// `deploymentRegions` can only narrow a rule: whoever may edit a subject may not send it abroad.
Result<Inventory::Route> RouteOf(const store::Version& version, const DeploymentRule* rule) {
  Inventory::Route route;
  if (rule != nullptr) route = {rule->regions, Format("the rule '{}'", rule->pattern)};
  const Json& listed = version.metadata["deploymentRegions"];
  if (!listed.is_null() && !listed.is_array()) return Invalid("'deploymentRegions' must be a list");
  if (listed.items().empty()) return route;
  std::vector<std::string> regions;
  for (const Json& region : listed.items()) {
    if (route.regions && std::ranges::contains(*route.regions, region.text())) {
      regions.push_back(region.text());
      continue;
    }
    return Invalid("'deploymentRegions' has '{}', where no deployment rule lets it go",
                   region.text());
  }
  return Inventory::Route{std::move(regions), "its 'deploymentRegions'"};
}

Status AddSubject(const store::Store& store, const store::Subject& subject,
                  std::span<const DeploymentRule> rules, Inventory& inventory) {
  WEIR_ASSIGN_OR_RETURN(const DeploymentRule* rule, RuleFor(rules, subject.context, subject.name));
  if (rule == nullptr) inventory.unrouted.push_back(subject.DisplayName());
  inventory.levels[NameInRegistryTerms(subject.context, subject.name)] = subject.mode;
  const std::vector<int> live = subject.LiveVersions();
  for (const int number : subject.versions) {
    if (subject.Has(store::kPurgedVersions, number)) continue;
    WEIR_ASSIGN_OR_RETURN(const store::Version version, store.Read(subject, number));
    WEIR_ASSIGN_OR_RETURN(Inventory::Route route, RouteOf(version, rule));
    registry::Entry entry = EntryOf(version);
    entry.deleted = !std::ranges::binary_search(live, number);
    route.is_archived = entry.deleted && !subject.Has(store::kDeletedVersions, number);
    const registry::Key key = entry.key;
    inventory.routes.emplace(key, std::move(route));
    inventory.entries.emplace(key, std::move(entry));
  }
  return {};
}

}  // namespace

registry::Entry EntryOf(const store::Version& version) {
  registry::Entry entry{
      .key = {NameInRegistryTerms(version.subject.context, version.subject.name), version.number},
      .id = version.id,
      .type = version.metadata["schemaType"].text(),
      .text = version.text,
      .metadata = version.metadata[kRegistryMetadata],
      .rule_set = version.metadata[kRegistryRuleSet]};
  for (const auto& [name, target] : version.dependencies) {
    entry.references.push_back(
        {name, {NameInRegistryTerms(*target.context, target.subject), *target.version}});
  }
  return entry;
}

Result<Inventory> TakeInventory(const store::Store& store, std::span<const DeploymentRule> rules) {
  Inventory inventory;
  WEIR_ASSIGN_OR_RETURN(const std::vector<store::Subject> subjects, store.Subjects());
  for (const store::Subject& subject : subjects) {
    if (subject.platform != store::kKafka) continue;
    WEIR_RETURN_IF_ERROR(In(subject.DisplayName(), AddSubject(store, subject, rules, inventory)));
  }
  for (const DeploymentRule& rule : rules) {
    const auto falls_under_it = [&](const store::Subject& subject) {
      return subject.platform == store::kKafka && Matches(rule, subject.context, subject.name);
    };
    if (std::ranges::none_of(subjects, falls_under_it))
      inventory.unused_rules.push_back(rule.pattern);
  }
  for (const auto& [key, entry] : inventory.entries) {
    for (const auto& [name, target] : entry.references) {
      if (inventory.entries.contains(target)) continue;
      return Invalid("{} refers to {}, which the store lacks", key.ToText(), target.ToText());
    }
  }
  return inventory;
}

}  // namespace weir::hub
