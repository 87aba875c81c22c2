#include "hub/source_argument.h"

#include <algorithm>

#include "base/text.h"
#include "connectors/read_table.h"
#include "connectors/registry/connection.h"
#include "hub/settings.h"

namespace weir::hub {
namespace {

constexpr auto kTypesOfSchemes = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"postgresql://", "postgresql"},
    {"postgres://", "postgresql"},
    {"mongodb://", "mongodb"},
    {"mongodb+srv://", "mongodb"},
    {"thrift://", "hive"},
});

// The shell has expanded what it should, and a password may hold anything.
std::string WithoutVariables(std::string text) {
  for (size_t at = 0; (at = text.find("${", at)) != text.npos; at += 3) text.insert(at, 1, '$');
  return text;
}

Source Unnamed(std::string_view type, const std::string& key, const std::string& value) {
  return {.settings = ConnectorSettings{FindSourceType(type), {{key, WithoutVariables(value)}}}};
}

std::optional<Source> SourceAtUrl(const std::string& argument) {
  const std::string lower = ToLower(argument);
  if (lower.starts_with("https://") || lower.starts_with("http://")) {
    return Source{.settings = RegistrySettings{.url = WithoutVariables(argument)}};
  }
  for (const auto& [scheme, type] : kTypesOfSchemes) {
    if (!lower.starts_with(scheme)) continue;
    return Unnamed(type, "url", std::string(scheme) + argument.substr(scheme.size()));
  }
  return std::nullopt;
}

std::string SourceHint(const Config& config, std::string_view name) {
  std::vector<std::string_view> names;
  names.reserve(config.deployment.sources.size());
  for (const Source& known : config.deployment.sources) names.push_back(known.name);
  return DidYouMean(name, names);
}

}  // namespace

Result<Source> NamedSource(const Config& config, std::string_view name) {
  const std::vector<Source>& sources = config.deployment.sources;
  const auto named = std::ranges::find(sources, name, &Source::name);
  if (named != sources.end()) return *named;
  // What was meant for a URL may hold a password.
  if (name.contains(':')) return Fail(ErrorKind::kNotFound, "give a source's name, and no URL");
  return Fail(ErrorKind::kNotFound, "there is no source '{}'{}", name, SourceHint(config, name));
}

Result<std::optional<Source>> FindSource(const std::string& argument,
                                         const std::filesystem::path& store) {
  if (std::optional<Source> source = SourceAtUrl(argument)) return source;
  WEIR_ASSIGN_OR_RETURN(const Config config, LoadSettings(store));
  if (Result<Source> named = NamedSource(config, argument)) return *std::move(named);
  std::error_code ignored;
  if (std::filesystem::is_directory(argument, ignored) && !connectors::LooksLikeTable(argument)) {
    return Unnamed("folder", "path", std::filesystem::absolute(argument, ignored).string());
  }
  if (std::filesystem::exists(argument, ignored)) return std::nullopt;
  // As a path it would be quoted, with its password.
  if (argument.contains('@') && argument.find(':') < argument.rfind('@')) {
    return Invalid(
        "the source is no file or folder, and a URL starts with https://, http://, postgresql://, "
        "mongodb:// or thrift://");
  }
  if (const std::string hint = SourceHint(config, argument); !hint.empty()) {
    return Fail(ErrorKind::kNotFound, "there is no source or file '{}'{}", argument, hint);
  }
  return std::nullopt;
}

Result<RegistrySource> AsRegistry(const Source& source) {
  RegistrySettings settings = std::get<RegistrySettings>(source.settings);
  settings.exclude = source.exclude;
  if (!source.name.empty()) {
    return RegistrySource{source.name, settings.url.substr(0, settings.url.find('?')), settings};
  }
  WEIR_ASSIGN_OR_RETURN(const net::Url url, connectors::registry::ExpandUrl(settings, ""));
  const std::string location =
      url.Origin() + url.path.substr(0, url.path.find_last_not_of('/') + 1);
  return RegistrySource{location, location, std::move(settings)};
}

}  // namespace weir::hub
