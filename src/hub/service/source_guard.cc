#include "hub/service/source_guard.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/glob.h"
#include "base/text.h"
#include "config/variables.h"
#include "connectors/connectors.h"
#include "hub/deploy/test_registry.h"

namespace weir::hub {
namespace {

using connectors::kSourceVariablePrefix;

// Those of its connection. That of its events is sent nowhere.
std::set<std::string> VariablesOf(const Source& source) {
  std::vector<std::string> texts;
  if (const ConnectorSettings* settings = source.connector()) {
    texts.push_back(settings->ca_file);
    for (const auto& [key, value] : settings->values) texts.push_back(value);
  } else {
    const auto& registry = std::get<RegistrySettings>(source.settings);
    texts = {registry.url, registry.user, registry.password, registry.token, registry.ca_file};
    for (const auto& [name, value] : registry.headers) texts.push_back(value);
  }
  std::set<std::string> names;
  for (const std::string& text : texts) {
    for (std::string& name : VariablesIn(text).value_or(std::vector<std::string>())) {
      names.insert(std::move(name));
    }
  }
  return names;
}

// "https://example.com:443" of a connector's origin, which holds no credential.
std::string UpToPath(std::string_view url) {
  return ToLower(url.substr(0, url.find_first_of("/?#", url.find("://") + 3)));
}

// Every place that the settings make it connect to.
Result<std::set<std::string>> OriginsOf(const Source& source, bool is_untrusted) {
  const std::string_view prefix = is_untrusted ? kSourceVariablePrefix : "";
  if (const auto* registry = std::get_if<RegistrySettings>(&source.settings)) {
    WEIR_ASSIGN_OR_RETURN(const net::Url url, RegistryAddress(*registry, prefix));
    return std::set{url.Origin()};
  }
  const connectors::AccessOptions options{.is_untrusted = is_untrusted};
  WEIR_ASSIGN_OR_RETURN(const auto connector, connectors::OpenConnector(source, options));
  WEIR_ASSIGN_OR_RETURN(const auto access, connectors::Access::Of(source, options));
  std::set<std::string> origins = {UpToPath(connector->Origin())};
  for (const SourceKey& key : source.type().keys) {
    if (key.kind != SourceKey::Kind::kUrl) continue;
    if (const auto url = net::ParseUrl(access.Value(key.name))) origins.insert(url->Origin());
  }
  return origins;
}

bool IsAllowed(std::string_view origin, std::span<const std::string> hosts) {
  if (!origin.contains("://")) return false;
  const std::string_view address = origin.substr(origin.find("://") + 3);
  // A list of hosts could end in an allowed one.
  if (address.empty() || address.find_first_of(",@%") != address.npos) return false;
  const std::string_view host =
      address.ends_with(']') ? address : address.substr(0, address.rfind(':'));
  return std::ranges::any_of(hosts, [&](const std::string& glob) {
    return MatchesGlob(glob, host) || MatchesGlob(glob, address);
  });
}

}  // namespace

Result<std::string> WhyForbidden(const Source& source, const Config& config,
                                 std::span<const std::string> hosts) {
  const std::set<std::string> variables = VariablesOf(source);
  WEIR_ASSIGN_OR_RETURN(std::vector<std::string> named, VariablesIn(source.watch.event_secret));
  named.insert(named.end(), variables.begin(), variables.end());
  for (const std::string& name : named) {
    if (name.starts_with(kSourceVariablePrefix)) continue;
    return Format("${{{}}} may not be named here: only {}* variables may", name,
                  kSourceVariablePrefix);
  }
  WEIR_ASSIGN_OR_RETURN(const auto origins, OriginsOf(source, /*is_untrusted=*/true));
  if (!std::ranges::all_of(origins, [&](const auto& origin) { return IsAllowed(origin, hosts); })) {
    return "its host is not among server.sourceHosts in weir.yaml";
  }

  std::vector<Source> known = config.deployment.sources;
  for (const Region& region : config.deployment.regions) known.push_back({"", region.registry});
  std::map<std::string, bool> is_meant_for_it;  // of the variables that weir.yaml uses
  for (const Source& other : known) {
    const bool is_same_place = OriginsOf(other, /*is_untrusted=*/false) == origins;
    for (const std::string& name : VariablesOf(other)) is_meant_for_it[name] |= is_same_place;
    for (const std::string& name :
         VariablesIn(other.watch.event_secret).value_or(std::vector<std::string>())) {
      is_meant_for_it.emplace(name, false);
    }
  }
  for (const std::string& name : variables) {
    const auto use = is_meant_for_it.find(name);
    if (use == is_meant_for_it.end() || use->second) continue;
    return Format("${{{}}} is configured for a registry or a source on another host", name);
  }
  return "";
}

}  // namespace weir::hub
