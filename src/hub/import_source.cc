#include "hub/import_source.h"

#include <algorithm>

#include "base/text.h"
#include "connectors/registry/connection.h"
#include "hub/settings.h"

namespace weir::hub {
namespace {

// The shell has expanded what it should, and a password may hold anything.
std::string WithoutVariables(std::string text) {
  for (size_t at = 0; (at = text.find("${", at)) != text.npos; at += 3) text.insert(at, 1, '$');
  return text;
}

Result<RegistrySource> SourceAt(const std::string& text) {
  RegistrySettings settings{.url = WithoutVariables(text)};
  WEIR_ASSIGN_OR_RETURN(const net::Url url, connectors::registry::ExpandUrl(settings, ""));
  const std::string location =
      url.Origin() + url.path.substr(0, url.path.find_last_not_of('/') + 1);
  return RegistrySource{location, location, std::move(settings)};
}

}  // namespace

Result<std::optional<RegistrySource>> FindRegistrySource(const std::string& source,
                                                         const std::filesystem::path& store) {
  const std::string lower = ToLower(source);
  if (lower.starts_with("https://") || lower.starts_with("http://")) return SourceAt(source);

  WEIR_ASSIGN_OR_RETURN(const Config config, LoadSettings(store));
  const std::vector<Source>& sources = config.deployment.sources;
  if (const auto named = std::ranges::find(sources, source, &Source::name);
      named != sources.end()) {
    const auto& settings = std::get<RegistrySettings>(named->settings);
    return RegistrySource{source, settings.url.substr(0, settings.url.find('?')), settings};
  }

  if (std::error_code ignored; std::filesystem::exists(source, ignored)) return std::nullopt;
  // As a path it would be quoted, with its password.
  if (source.contains('@') && source.find(':') < source.rfind('@')) {
    return Invalid(
        "the source is no file or folder, and a registry's URL starts with https:// or http://");
  }
  std::vector<std::string_view> names;
  names.reserve(sources.size());
  for (const Source& known : sources) names.push_back(known.name);
  if (const std::string hint = DidYouMean(source, names); !hint.empty()) {
    return Fail(ErrorKind::kNotFound, "there is no source or file '{}'{}", source, hint);
  }
  return std::nullopt;
}

}  // namespace weir::hub
