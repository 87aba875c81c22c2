#include "hub/service/registries.h"

#include <algorithm>
#include <set>

#include "base/glob.h"
#include "base/text.h"
#include "base/yaml.h"
#include "config/variables.h"
#include "hub/deploy/test_registry.h"
#include "hub/service/released.h"
#include "hub/service/yaml_append.h"

namespace weir::hub {
namespace {

constexpr std::string_view kVariablePrefix = "WEIR_SOURCE_";

struct Known {
  std::string name;
  RegistrySettings settings;
  std::string_view ids;  // empty for a source
};

std::vector<Known> KnownRegistries(const Config& config) {
  std::vector<Known> known;
  known.reserve(config.deployment.regions.size() + config.deployment.sources.size());
  for (const Region& region : config.deployment.regions) {
    known.push_back({region.name, region.registry, region.ids_name()});
  }
  for (const Source& source : config.deployment.sources) {
    const auto* settings = std::get_if<RegistrySettings>(&source.settings);
    if (settings != nullptr) known.push_back({source.name, *settings});
  }
  return known;
}

std::set<std::string> VariablesOf(const RegistrySettings& registry) {
  std::vector<std::string> texts = {registry.url, registry.user, registry.password, registry.token,
                                    registry.ca_file};
  for (const auto& [name, value] : registry.headers) texts.push_back(value);
  std::set<std::string> names;
  for (const std::string& text : texts) {
    for (std::string& name : VariablesIn(text).value_or(std::vector<std::string>())) {
      names.insert(std::move(name));
    }
  }
  return names;
}

bool IsAllowed(const net::Url& url, std::span<const std::string> hosts) {
  return std::ranges::any_of(hosts, [&](const std::string& glob) {
    return MatchesGlob(glob, url.host) || MatchesGlob(glob, Format("{}:{}", url.host, url.port));
  });
}

// Empty if nothing speaks against the registry.
Result<std::string> WhyForbidden(const RegistrySettings& registry, const Config& config,
                                 std::span<const std::string> hosts) {
  const std::set<std::string> variables = VariablesOf(registry);
  for (const std::string& name : variables) {
    if (name.starts_with(kVariablePrefix)) continue;
    return Format("${{{}}} may not be named here: only {}* variables may", name, kVariablePrefix);
  }
  WEIR_ASSIGN_OR_RETURN(const net::Url url, RegistryAddress(registry, kVariablePrefix));
  if (!IsAllowed(url, hosts)) return "its host is not among server.sourceHosts in weir.yaml";

  std::map<std::string, bool> is_meant_for_it;  // of the variables that weir.yaml uses
  for (const Known& other : KnownRegistries(config)) {
    const Result<net::Url> theirs = RegistryAddress(other.settings);
    for (const std::string& name : VariablesOf(other.settings)) {
      is_meant_for_it[name] |= theirs && theirs->Origin() == url.Origin();
    }
  }
  for (const std::string& name : variables) {
    const auto use = is_meant_for_it.find(name);
    if (use == is_meant_for_it.end() || use->second) continue;
    return Format("${{{}}} is configured for a registry on another host", name);
  }
  return "";
}

struct Entry {
  std::string_view list;  // of weir.yaml
  Json tree;
  std::string name;
  RegistrySettings settings;
};

Result<Entry> ReadEntry(const Json& definition, const Config& config) {
  const std::string& kind = definition["kind"].text();
  if (!kind.empty() && kind != "region" && kind != "source") {
    return Invalid("'kind' must be region or source");
  }
  if (definition.Find("caFile") != nullptr) {
    return Invalid("'caFile' is a path on the server; it can be set only in Git");
  }
  Entry entry{.list = kind == "source" ? "sources" : "regions", .tree = Json::Object()};
  for (const auto& [key, value] : definition.members()) {
    if (key != "kind") entry.tree.Add(key, value);
  }
  entry.name = entry.tree["name"].text();
  if (kind == "source") {
    entry.tree.Set("type", "registry");
    WEIR_ASSIGN_OR_RETURN(const Source source, ParseSource(entry.tree));
    entry.settings = std::get<RegistrySettings>(source.settings);
  } else {
    WEIR_ASSIGN_OR_RETURN(const Region region, ParseRegion(entry.tree, config.deployment.sources));
    entry.settings = region.registry;
  }
  return entry;
}

Result<std::string> Append(store::Writer& writer, const Entry& entry) {
  const std::string file(kConfigFile);
  WEIR_ASSIGN_OR_RETURN(const std::string text, writer.store().File(file).and_then(DecodeText));
  WEIR_ASSIGN_OR_RETURN(const Json tree, In(file, ParseYaml(text)));
  for (const Json& other : tree[entry.list].items()) {
    if (other == entry.tree) return "";
    if (other["name"].text() != entry.name) continue;
    return Fail(ErrorKind::kConflict, "'{}' is already among the {}; change it in Git", entry.name,
                entry.list);
  }
  WEIR_ASSIGN_OR_RETURN(std::string longer,
                        In(file, AppendToYamlList(text, entry.list, entry.tree)));
  writer.Put(file, std::move(longer));
  return Format("Add {} to the {}", entry.name, entry.list);
}

Result<RegistrySettings> SettingsOf(const Json& definition, const Config& config) {
  if (definition.members().size() != 1 || !definition["name"].is_string()) {
    return ReadEntry(definition, config).transform([](const Entry& entry) {
      return entry.settings;
    });
  }
  for (const Known& known : KnownRegistries(config)) {
    if (known.name == definition["name"].text()) return known.settings;
  }
  return Fail(ErrorKind::kNotFound, "there is no registry '{}'", definition["name"].text());
}

}  // namespace

Json DescribeRegistries(const Config& config) {
  Json list = Json::Array();
  for (const Known& known : KnownRegistries(config)) {
    list.Push(Json::Object({{"name", known.name},
                            {"kind", known.ids.empty() ? "source" : "region"},
                            {"url", known.settings.url},
                            {"context", TextOrNull(known.settings.context)},
                            {"ids", TextOrNull(known.ids)}}));
  }
  return Json::Object({{"registries", std::move(list)}});
}

Result<Permitted<Submission>> DefineRegistry(const Submitter& by, const Json& definition,
                                             std::span<const std::string> hosts) {
  Permitted<Submission> result;
  const auto operation = [&](store::Writer& writer) -> Result<std::string> {
    WEIR_ASSIGN_OR_RETURN(const Config config, ReleasedConfig(writer.store()));
    WEIR_ASSIGN_OR_RETURN(const Entry entry, ReadEntry(definition, config));
    WEIR_ASSIGN_OR_RETURN(result.forbidden, WhyForbidden(entry.settings, config, hosts));
    return result.forbidden.empty() ? Append(writer, entry) : "";
  };
  WEIR_ASSIGN_OR_RETURN(result.value,
                        Submit(by, "registry " + definition["name"].text(), operation));
  return result;
}

Result<Permitted<Json>> TryRegistry(const Config& config, const Json& definition,
                                    std::span<const std::string> hosts) {
  WEIR_ASSIGN_OR_RETURN(const RegistrySettings settings, SettingsOf(definition, config));
  Permitted<Json> result;
  WEIR_ASSIGN_OR_RETURN(result.forbidden, WhyForbidden(settings, config, hosts));
  if (result.forbidden.empty()) result.value = TestRegistry(settings, kVariablePrefix);
  return result;
}

}  // namespace weir::hub
