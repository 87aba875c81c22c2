#include "config/registry.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "config/variables.h"

namespace weir {
namespace {

Result<std::map<std::string, std::string>> ReadHeaders(const Json& pairs) {
  if (!pairs.is_null() && !pairs.is_object()) {
    return InvalidAt(pairs, "'headers' must be pairs of 'Name: value'");
  }
  std::map<std::string, std::string> headers;
  for (const auto& [name, value] : pairs.members()) {
    if (value.text().empty()) return InvalidAt(value, "the header {} needs text", name);
    const Result<std::vector<std::string>> variables = VariablesIn(value.text());
    if (!variables) return InvalidAt(value, "{}", variables.error().message);
    if (CarriesSecret(name) && variables->empty()) {
      return InvalidAt(value, "the header {} holds a secret; write ${{NAME}} in its place", name);
    }
    headers[name] = value.text();
  }
  return headers;
}

}  // namespace

Result<std::string> ReadHttpUrl(const Section& section) {
  WEIR_RETURN_IF_ERROR(section.RequiredText("url"));
  WEIR_ASSIGN_OR_RETURN(std::string url, TextWithVariables(section, "url"));
  const Json& where = section.tree()["url"];
  if (url.contains('@')) {
    return InvalidAt(where, "'url' holds a credential; give 'user' and 'password: ${{NAME}}'");
  }
  const std::string lower = ToLower(url);
  if (!url.starts_with("${") && !lower.starts_with("https://") && !lower.starts_with("http://")) {
    return InvalidAt(where, "'url' must start with https:// or http://");
  }
  return url;
}

Status CheckContextName(std::string_view name) {
  constexpr std::string_view kCharacters =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-.";
  if (!name.empty() && name[0] != '.' && name.find_first_not_of(kCharacters) == name.npos)
    return {};
  return Invalid(
      "a context's name is ASCII letters, digits, '_', '-' and '.', and starts with no dot");
}

Result<RegistrySettings> ReadRegistrySettings(const Section& section) {
  RegistrySettings registry;
  WEIR_ASSIGN_OR_RETURN(registry.url, ReadHttpUrl(section));
  WEIR_ASSIGN_OR_RETURN(registry.user, TextWithVariables(section, "user"));
  WEIR_ASSIGN_OR_RETURN(registry.password, SecretVariable(section, "password"));
  WEIR_ASSIGN_OR_RETURN(registry.token, SecretVariable(section, "token"));
  if (registry.user.empty() != registry.password.empty()) {
    return InvalidAt(section.tree(), "'user' and 'password' go together");
  }
  if (!registry.user.empty() && !registry.token.empty()) {
    return InvalidAt(section.tree(), "give 'token', or 'user' and 'password', but not both");
  }
  WEIR_ASSIGN_OR_RETURN(registry.headers, ReadHeaders(section.tree()["headers"]));
  WEIR_ASSIGN_OR_RETURN(registry.ca_file, TextWithVariables(section, "caFile"));
  WEIR_RETURN_IF_ERROR(section.UpTo("timeoutSeconds", 600, registry.timeout_seconds));
  WEIR_RETURN_IF_ERROR(section.UpTo("attempts", 10, registry.attempts));
  WEIR_ASSIGN_OR_RETURN(registry.context, section.Text("context"));
  if (const Status named = CheckContextName(registry.context); section.Has("context") && !named) {
    return InvalidAt(section.tree()["context"], "{}", named.error().message);
  }
  WEIR_ASSIGN_OR_RETURN(registry.exclude, section.Texts("exclude"));
  return registry;
}

}  // namespace weir
