#include "config/deployment.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "config/section.h"

namespace weir {
namespace {

// In the order of Region::Ids.
constexpr std::array<std::string_view, 2> kIds = {"weir", "registry"};

template <typename Named>
std::string Hint(std::string_view name, std::span<const Named> known) {
  std::vector<std::string_view> names;
  names.reserve(known.size());
  for (const Named& each : known) names.push_back(each.name);
  return DidYouMean(name, names);
}

template <typename Named>
Status AddNamed(Named item, const Json& entry, std::vector<Named>& list) {
  if (std::ranges::contains(list, item.name, &Named::name)) {
    return InvalidAt(entry, "the name '{}' is used twice", item.name);
  }
  list.push_back(std::move(item));
  return {};
}

Result<std::span<const Json>> Entries(const Json& root, std::string_view key,
                                      std::string_view first_key) {
  const Json& list = root[key];
  if (list.is_null() || list.is_array()) return list.items();
  return InvalidAt(list, "'{}' must be a list, each item starting '- {}:'", key, first_key);
}

Result<RegistrySettings> RegistryOfSource(const Section& region, std::span<const Source> sources) {
  for (const auto& [key, value] : region.tree().members()) {
    if (key == "name" || key == "ids" || key == "source") continue;
    return InvalidAt(value, "a region that names a 'source' takes '{}' from there", key);
  }
  WEIR_ASSIGN_OR_RETURN(const std::string name, region.Text("source"));
  const auto source = std::ranges::find(sources, name, &Source::name);
  if (source == sources.end()) {
    return InvalidAt(region.tree()["source"], "there is no source '{}'{}", name,
                     Hint(name, sources));
  }
  if (const auto* registry = std::get_if<RegistrySettings>(&source->settings)) return *registry;
  return InvalidAt(region.tree()["source"], "the source '{}' is no registry", name);
}

Result<DeploymentRule> RuleOfPattern(const std::string& pattern, const Json& where) {
  DeploymentRule rule{.pattern = pattern, .subject = pattern};
  if (!pattern.starts_with(':')) return rule;
  const size_t end = pattern.find(':', 1);
  if (!pattern.starts_with(":.") || end == pattern.npos || end + 1 == pattern.size()) {
    return InvalidAt(where, "'{}': a pattern with a context is written ':.context:subject'",
                     pattern);
  }
  rule.context = end == 2 ? "default" : pattern.substr(2, end - 2);
  rule.subject = pattern.substr(end + 1);
  return rule;
}

Status AddRules(const Json& entry, DeploymentSettings& settings) {
  WEIR_ASSIGN_OR_RETURN(const Section section, Section::Of(entry, {"subjects", "regions"}));
  WEIR_ASSIGN_OR_RETURN(const std::vector<std::string> patterns, section.Texts("subjects"));
  if (patterns.empty()) return InvalidAt(entry, "'subjects' is missing");
  if (!section.Has("regions")) return InvalidAt(entry, "'regions' is missing; [] means none");
  WEIR_ASSIGN_OR_RETURN(std::vector<std::string> regions, section.Texts("regions"));
  for (const std::string& name : regions) {
    if (std::ranges::contains(settings.regions, name, &Region::name)) continue;
    return InvalidAt(entry["regions"], "there is no region '{}'{}", name,
                     Hint<Region>(name, settings.regions));
  }
  std::ranges::sort(regions);
  regions.erase(std::ranges::unique(regions).begin(), regions.end());
  for (const std::string& pattern : patterns) {
    WEIR_ASSIGN_OR_RETURN(DeploymentRule rule, RuleOfPattern(pattern, entry));
    const auto is_twin = [&](const DeploymentRule& other) {
      return other.context == rule.context && other.subject == rule.subject;
    };
    if (std::ranges::any_of(settings.rules, is_twin)) {
      return InvalidAt(entry, "there are two rules for '{}'", pattern);
    }
    rule.regions = regions;
    settings.rules.push_back(std::move(rule));
  }
  return {};
}

}  // namespace

std::string_view Region::ids_name() const { return kIds[static_cast<size_t>(ids)]; }

Result<Region> ParseRegion(const Json& entry, std::span<const Source> sources) {
  WEIR_ASSIGN_OR_RETURN(
      const Section section,
      Section::Of(entry, {"name", "ids", "source", "url", "user", "password", "token", "headers",
                          "caFile", "timeoutSeconds", "attempts", "context", "exclude"}));
  Region region;
  WEIR_ASSIGN_OR_RETURN(region.name, ReadEntryName(section));
  WEIR_ASSIGN_OR_RETURN(const std::optional<size_t> ids, section.Choice("ids", kIds));
  region.ids = static_cast<Region::Ids>(ids.value_or(0));
  WEIR_ASSIGN_OR_RETURN(region.registry, section.Has("source") ? RegistryOfSource(section, sources)
                                                               : ReadRegistrySettings(section));
  return region;
}

Result<DeploymentSettings> ParseDeploymentSettings(const Json& root) {
  DeploymentSettings settings;
  WEIR_ASSIGN_OR_RETURN(const auto sources, Entries(root, "sources", "name"));
  for (const Json& entry : sources) {
    WEIR_ASSIGN_OR_RETURN(Source source, ParseSource(entry));
    WEIR_RETURN_IF_ERROR(AddNamed(std::move(source), entry, settings.sources));
  }
  WEIR_ASSIGN_OR_RETURN(const auto regions, Entries(root, "regions", "name"));
  for (const Json& entry : regions) {
    WEIR_ASSIGN_OR_RETURN(Region region, ParseRegion(entry, settings.sources));
    WEIR_RETURN_IF_ERROR(AddNamed(std::move(region), entry, settings.regions));
  }
  WEIR_ASSIGN_OR_RETURN(const auto rules, Entries(root, "deployment", "subjects"));
  for (const Json& entry : rules) WEIR_RETURN_IF_ERROR(AddRules(entry, settings));
  return settings;
}

}  // namespace weir
