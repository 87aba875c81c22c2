// `server:` in weir.yaml: who may call `weir serve`, and how much.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/result.h"

namespace weir {

// Each may do what those before it may. kAnyone is for routes that need no credentials.
enum class Role { kAnyone, kViewer, kEditor, kApprover, kAdmin };

std::string_view RoleName(Role role);
// Of the four that a caller can have, in any letter case.
Result<Role> ParseRole(std::string_view name);

struct ApiToken {
  std::string name;
  std::string email;  // may be empty
  Role role = Role::kViewer;
  std::string sha256;   // of the token, in lower-case hex
  std::string expires;  // the last day on which it works, as YYYY-MM-DD in UTC; may be empty

  bool operator==(const ApiToken&) const = default;
};

struct OidcSettings {
  struct Grant {
    std::string value;  // of the claim
    Role role = Role::kViewer;

    bool operator==(const Grant&) const = default;
  };

  std::string issuer;
  std::string audience;
  std::string roles_claim = "groups";  // dots lead into objects
  std::vector<Grant> grants;
  Role default_role = Role::kAnyone;  // of a caller whom no grant names
  std::string ca_file;

  bool operator==(const OidcSettings&) const = default;
};

inline constexpr size_t kMaxRequestBytes = size_t{16} << 20;

struct ServerLimits {
  std::optional<int64_t> requests_per_second;  // of each caller; 0 is no limit
  int64_t connections = 10'000;
  int64_t timeout_seconds = 30;  // for a client to send a request's head, or to make progress

  bool operator==(const ServerLimits&) const = default;
};

struct ServerSettings {
  std::vector<ApiToken> tokens;
  std::optional<OidcSettings> oidc;
  std::vector<std::string> host_names;    // by which clients call the server; globs
  std::vector<std::string> source_hosts;  // that a source defined through the API may be on; globs
  ServerLimits limits;

  bool authenticates() const { return !tokens.empty() || oidc.has_value(); }
  bool operator==(const ServerSettings&) const = default;
};

// `root` is all of weir.yaml.
Result<ServerSettings> ParseServerSettings(const Json& root);

// One entry of `server.tokens`.
Result<ApiToken> ParseApiToken(const Json& tree);

}  // namespace weir
