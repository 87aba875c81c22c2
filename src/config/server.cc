#include "config/server.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <set>

#include "base/text.h"
#include "config/section.h"

namespace weir {
namespace {

constexpr std::array<std::string_view, 4> kRoles = {"viewer", "editor", "approver", "admin"};

Result<Role> RoleAt(const Section& section, std::string_view key) {
  WEIR_ASSIGN_OR_RETURN(const std::optional<size_t> index, section.Choice(key, kRoles));
  return index ? static_cast<Role>(*index + 1) : Role::kAnyone;
}

bool IsDate(std::string_view text) {
  constexpr std::string_view kShape = "0000-00-00";
  const auto fits = [](char c, char shape) {
    return shape == '-' ? c == '-' : c >= '0' && c <= '9';
  };
  if (!std::ranges::equal(text, kShape, fits)) return false;
  const auto number = [&](size_t at) { return std::stoi(std::string(text.substr(at))); };
  return (std::chrono::year(number(0)) / number(5) / number(8)).ok();
}

// Git cannot record these in an author.
bool FitsAuthor(std::string_view text) {
  return std::ranges::none_of(text,
                              [](unsigned char c) { return c < ' ' || c == '<' || c == '>'; });
}

Result<OidcSettings> ParseOidc(const Json& tree) {
  WEIR_ASSIGN_OR_RETURN(
      const Section section,
      Section::Of(tree, {"issuer", "audience", "rolesClaim", "roles", "defaultRole", "caFile"}));
  OidcSettings oidc;
  WEIR_ASSIGN_OR_RETURN(oidc.issuer, section.RequiredText("issuer"));
  WEIR_ASSIGN_OR_RETURN(oidc.audience, section.RequiredText("audience"));
  WEIR_ASSIGN_OR_RETURN(oidc.default_role, RoleAt(section, "defaultRole"));
  WEIR_ASSIGN_OR_RETURN(oidc.ca_file, section.Text("caFile"));
  if (section.Has("rolesClaim")) {
    WEIR_ASSIGN_OR_RETURN(oidc.roles_claim, section.RequiredText("rolesClaim"));
  }
  if (!section.Has("roles")) return oidc;
  WEIR_ASSIGN_OR_RETURN(const Section roles,
                        Section::Of(tree["roles"], {"viewer", "editor", "approver", "admin"}));
  for (const std::string_view name : kRoles) {
    WEIR_ASSIGN_OR_RETURN(std::vector<std::string> values, roles.Texts(name));
    for (std::string& value : values) oidc.grants.push_back({std::move(value), *ParseRole(name)});
  }
  return oidc;
}

Result<ServerLimits> ParseLimits(const Json& tree) {
  WEIR_ASSIGN_OR_RETURN(const Section section,
                        Section::Of(tree, {"requestsPerSecond", "connections", "timeoutSeconds"}));
  ServerLimits limits;
  WEIR_ASSIGN_OR_RETURN(limits.requests_per_second, section.Count("requestsPerSecond"));
  WEIR_ASSIGN_OR_RETURN(const auto connections, section.Count("connections", 1));
  WEIR_ASSIGN_OR_RETURN(const auto timeout, section.Count("timeoutSeconds", 1));
  if (timeout > 3600) return InvalidAt(tree["timeoutSeconds"], "'timeoutSeconds' is at most 3600");
  limits.connections = connections.value_or(limits.connections);
  limits.timeout_seconds = timeout.value_or(limits.timeout_seconds);
  return limits;
}

Result<std::vector<ApiToken>> ParseTokens(const Section& server) {
  WEIR_ASSIGN_OR_RETURN(const std::span<const Json> entries, server.List("tokens"));
  std::vector<ApiToken> tokens;
  std::set<std::string> hashes;
  for (const Json& entry : entries) {
    WEIR_ASSIGN_OR_RETURN(ApiToken token, ParseApiToken(entry));
    if (!hashes.insert(token.sha256).second) {
      return InvalidAt(entry, "token '{}' has the hash of an earlier one", token.name);
    }
    tokens.push_back(std::move(token));
  }
  return tokens;
}

}  // namespace

std::string_view RoleName(Role role) {
  return role == Role::kAnyone ? "none" : kRoles[static_cast<size_t>(role) - 1];
}

Result<Role> ParseRole(std::string_view name) {
  for (size_t i = 0; i < kRoles.size(); ++i) {
    if (EqualsIgnoringCase(name, kRoles[i])) return static_cast<Role>(i + 1);
  }
  return Invalid("'{}' is not a role: expected viewer, editor, approver or admin", name);
}

Result<ApiToken> ParseApiToken(const Json& tree) {
  WEIR_ASSIGN_OR_RETURN(const Section section,
                        Section::Of(tree, {"name", "email", "role", "sha256", "expires"}));
  ApiToken token;
  WEIR_ASSIGN_OR_RETURN(token.name, section.RequiredText("name"));
  WEIR_ASSIGN_OR_RETURN(token.email, section.Text("email"));
  if (Trim(token.name).empty() || !FitsAuthor(token.name) || !FitsAuthor(token.email)) {
    return InvalidAt(tree,
                     "a token's name and e-mail address become a commit's author, so they "
                     "cannot be blank or hold '<', '>' or a control character");
  }
  WEIR_RETURN_IF_ERROR(section.RequiredText("role"));
  WEIR_ASSIGN_OR_RETURN(token.role, RoleAt(section, "role"));
  WEIR_ASSIGN_OR_RETURN(const std::string hash, section.RequiredText("sha256"));
  // Not quoted: it may be the token itself.
  if (hash.size() != 64 || !FromHex(hash)) {
    return InvalidAt(tree["sha256"], "'sha256' must be 64 hex digits, as `weir token` prints them");
  }
  token.sha256 = ToLower(hash);
  WEIR_ASSIGN_OR_RETURN(token.expires, section.Text("expires"));
  if (!token.expires.empty() && !IsDate(token.expires)) {
    return InvalidAt(tree["expires"], "'expires' must be a day, such as 2030-12-31");
  }
  return token;
}

Result<ServerSettings> ParseServerSettings(const Json& root) {
  const Json& tree = root["server"];
  ServerSettings settings;
  if (tree.is_null()) return settings;
  WEIR_ASSIGN_OR_RETURN(const Section section, Section::Of(tree, {"tokens", "oidc", "hostNames",
                                                                  "sourceHosts", "limits"}));
  WEIR_ASSIGN_OR_RETURN(settings.tokens, ParseTokens(section));
  WEIR_ASSIGN_OR_RETURN(settings.host_names, section.Texts("hostNames"));
  WEIR_ASSIGN_OR_RETURN(settings.source_hosts, section.Texts("sourceHosts"));
  for (std::string& name : settings.host_names) name = ToLower(name);
  for (std::string& name : settings.source_hosts) name = ToLower(name);
  if (section.Has("oidc")) {
    WEIR_ASSIGN_OR_RETURN(settings.oidc, ParseOidc(tree["oidc"]));
  }
  if (section.Has("limits")) {
    WEIR_ASSIGN_OR_RETURN(settings.limits, ParseLimits(tree["limits"]));
  }
  return settings;
}

}  // namespace weir
