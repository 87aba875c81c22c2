#include "hub/service/registries.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "base/yaml.h"
#include "connectors/common/access.h"
#include "hub/deploy/test_registry.h"
#include "hub/service/released.h"
#include "hub/service/source_guard.h"
#include "hub/service/yaml_append.h"

namespace weir::hub {
namespace {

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

struct Entry {
  std::string_view list;  // of weir.yaml
  Json tree;
  Source source;  // a region, too, for the guard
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
  if (kind == "source") {
    entry.tree.Set("type", "registry");
    WEIR_ASSIGN_OR_RETURN(entry.source, ParseSource(entry.tree));
  } else {
    WEIR_ASSIGN_OR_RETURN(const Region region, ParseRegion(entry.tree, config.deployment.sources));
    entry.source.settings = region.registry;
  }
  return entry;
}

Result<RegistrySettings> SettingsOf(const Json& definition, const Config& config) {
  if (definition.members().size() != 1 || !definition["name"].is_string()) {
    return ReadEntry(definition, config).transform([](const Entry& entry) {
      return std::get<RegistrySettings>(entry.source.settings);
    });
  }
  for (const Known& known : KnownRegistries(config)) {
    if (known.name == definition["name"].text()) return known.settings;
  }
  return Fail(ErrorKind::kNotFound, "there is no registry '{}'", definition["name"].text());
}

}  // namespace

Result<std::string> AppendToSettings(store::Writer& writer, std::string_view list,
                                     const Json& entry) {
  const std::string& name = entry["name"].text();
  const std::string file(kConfigFile);
  WEIR_ASSIGN_OR_RETURN(const std::string text, writer.store().File(file).and_then(DecodeText));
  WEIR_ASSIGN_OR_RETURN(const Json tree, In(file, ParseYaml(text)));
  for (const Json& other : tree[list].items()) {
    if (other == entry) return "";
    if (other["name"].text() != name) continue;
    return Fail(ErrorKind::kConflict, "'{}' is already among the {}; change it in Git", name, list);
  }
  WEIR_ASSIGN_OR_RETURN(std::string longer, In(file, AppendToYamlList(text, list, entry)));
  writer.Put(file, std::move(longer));
  return Format("Add {} to the {}", name, list);
}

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
    WEIR_ASSIGN_OR_RETURN(result.forbidden, WhyForbidden(entry.source, config, hosts));
    return result.forbidden.empty() ? AppendToSettings(writer, entry.list, entry.tree) : "";
  };
  WEIR_ASSIGN_OR_RETURN(result.value,
                        Submit(by, "registry " + definition["name"].text(), operation));
  return result;
}

Result<Permitted<Json>> TryRegistry(const Config& config, const Json& definition,
                                    std::span<const std::string> hosts) {
  WEIR_ASSIGN_OR_RETURN(const RegistrySettings settings, SettingsOf(definition, config));
  Permitted<Json> result;
  WEIR_ASSIGN_OR_RETURN(result.forbidden, WhyForbidden({"", settings}, config, hosts));
  if (result.forbidden.empty())
    result.value = TestRegistry(settings, connectors::kSourceVariablePrefix);
  return result;
}

}  // namespace weir::hub
