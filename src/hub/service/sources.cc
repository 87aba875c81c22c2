#include "hub/service/sources.h"

#include <algorithm>

#include "base/text.h"
#include "hub/discovery/browse.h"
#include "hub/service/released.h"
#include "hub/service/source_guard.h"
#include "hub/source_argument.h"

namespace weir::hub {
namespace {

Result<Source> ReadDefinition(const Json& definition) {
  if (definition.Find("caFile") != nullptr) {
    return Invalid("'caFile' is a path on the server; it can be set only in Git");
  }
  return ParseSource(definition);
}

// "unity_catalog" and "UNITY-CATALOG" are the platform, too.
bool IsOn(const Source& source, std::string_view platform) {
  std::string wanted = ToLower(platform);
  std::ranges::replace(wanted, '_', '-');
  return wanted.empty() || wanted == "all" || wanted == source.type().name ||
         wanted == source.type().platform;
}

}  // namespace

Json DescribeSourceTypes() {
  constexpr std::array kKinds = {"text", "url", "secret", "path", "count", "flag"};
  Json types = Json::Array();
  for (const SourceType& type : SourceTypes()) {
    Json settings = Json::Array();
    for (const SourceKey& key : type.keys) {
      settings.Push(Json::Object({{"name", key.name},
                                  {"kind", kKinds[static_cast<size_t>(key.kind)]},
                                  {"help", key.help},
                                  {"required", key.required}}));
    }
    types.Push(Json::Object({{"type", type.name},
                             {"title", type.title},
                             {"platform", type.platform},
                             {"settings", std::move(settings)}}));
  }
  return Json::Object({{"types", std::move(types)}});
}

Json DescribeSource(const Source& source) {
  Json settings = Json::Object();
  if (const ConnectorSettings* connector = source.connector()) {
    for (const auto& [key, value] : connector->values) settings.Add(key, value);
  } else {
    settings.Add("url", std::get<RegistrySettings>(source.settings).url);
  }
  const auto text_of = [](const std::optional<Cron>& cron) { return cron ? cron->text() : Json(); };
  return Json::Object({{"name", source.name},
                       {"type", source.type().name},
                       {"platform", source.type().platform},
                       {"context", source.context()},
                       {"settings", std::move(settings)},
                       {"include", StringList(source.include)},
                       {"exclude", StringList(source.exclude)},
                       {"schedule", text_of(source.watch.incremental)},
                       {"fullSchedule", text_of(source.watch.full)},
                       {"takesEvents", !source.watch.event_secret.empty()},
                       {"onChange", source.watch.commits ? "commit" : "alert"}});
}

Result<Permitted<Submission>> DefineSource(const Submitter& by, const Json& definition,
                                           std::span<const std::string> hosts) {
  WEIR_ASSIGN_OR_RETURN(const Source source, ReadDefinition(definition));
  Permitted<Submission> result;
  const auto operation = [&](store::Writer& writer) -> Result<std::string> {
    WEIR_ASSIGN_OR_RETURN(const Config config, ReleasedConfig(writer.store()));
    WEIR_ASSIGN_OR_RETURN(result.forbidden, WhyForbidden(source, config, hosts));
    return result.forbidden.empty() ? AppendToSettings(writer, "sources", definition) : "";
  };
  WEIR_ASSIGN_OR_RETURN(result.value, Submit(by, "source " + source.name, operation));
  return result;
}

Result<Permitted<Json>> TrySource(const Config& config, const Json& definition,
                                  std::span<const std::string> hosts) {
  const bool is_name = definition.members().size() == 1 && definition["name"].is_string();
  WEIR_ASSIGN_OR_RETURN(const Source source, is_name
                                                 ? NamedSource(config, definition["name"].text())
                                                 : ReadDefinition(definition));
  Permitted<Json> result;
  WEIR_ASSIGN_OR_RETURN(result.forbidden, WhyForbidden(source, config, hosts));
  if (result.forbidden.empty()) result.value = TestSource(source, {.is_untrusted = true});
  return result;
}

Result<std::vector<Source>> ChooseSources(const Config& config, std::string_view name,
                                          std::string_view platform) {
  std::vector<Source> sources = config.deployment.sources;
  if (!name.empty()) {
    WEIR_ASSIGN_OR_RETURN(const Source named, NamedSource(config, name));
    sources = {named};
  }
  std::erase_if(sources, [&](const Source& source) { return !IsOn(source, platform); });
  if (!sources.empty()) return sources;
  return Fail(ErrorKind::kNotFound, "{} has no {}source{}{}", kConfigFile,
              name.empty() ? "" : "such ", platform.empty() ? "" : " on ", platform);
}

Result<Source> ChooseSource(const Config& config, std::string_view name,
                            std::string_view platform) {
  WEIR_ASSIGN_OR_RETURN(const auto sources, ChooseSources(config, name, platform));
  if (sources.size() == 1) return sources.front();
  return Invalid("there are {} sources on {}; say which with 'source'", sources.size(), platform);
}

}  // namespace weir::hub
