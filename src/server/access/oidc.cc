#include "server/access/oidc.h"

#include <algorithm>
#include <charconv>

#include "base/text.h"

namespace weir::server {
namespace {

using std::chrono::seconds;
using std::chrono::sys_seconds;

constexpr seconds kClockSkew{30};
constexpr seconds kMemory{60};
constexpr size_t kMaxRemembered = 10'000;

sys_seconds Now() { return std::chrono::floor<seconds>(std::chrono::system_clock::now()); }

std::optional<sys_seconds> TimeOf(const Json& claim) {
  if (!claim.is_number()) return std::nullopt;
  double value = 0;
  std::from_chars(claim.text().data(), claim.text().data() + claim.text().size(), value);
  return sys_seconds(seconds(static_cast<int64_t>(std::clamp(value, 0.0, 1e15))));
}

// A claim is one text or a list of them.
bool Holds(const Json& claim, std::string_view value) {
  const auto is_it = [&](const Json& item) { return item.is_string() && item.text() == value; };
  return is_it(claim) || std::ranges::any_of(claim.items(), is_it);
}

// A name that is a URL has dots of its own, so the whole is tried first.
const Json& ClaimAt(const Json& claims, std::string_view path) {
  const size_t dot = path.find('.');
  if (dot == std::string_view::npos || claims.Find(path) != nullptr) return claims[path];
  return ClaimAt(claims[path.substr(0, dot)], path.substr(dot + 1));
}

// Returns the time from which the token is refused.
Result<sys_seconds> CheckClaims(const Json& claims, const OidcSettings& settings) {
  if (claims["iss"].text() != settings.issuer) return Invalid("it is from another issuer");
  if (!Holds(claims["aud"], settings.audience)) return Invalid("it is for another audience");
  const std::optional<sys_seconds> expiry = TimeOf(claims["exp"]);
  if (!expiry) return Invalid("it has no expiry");
  if (*expiry + kClockSkew <= Now()) return Invalid("it has expired");
  if (TimeOf(claims["nbf"]) > Now() + kClockSkew) return Invalid("it is not valid yet");
  return *expiry + kClockSkew;
}

std::string AuthorText(const Json& claim) {
  std::string text = claim.text();
  std::erase_if(text, [](unsigned char c) { return c < ' ' || c == '<' || c == '>'; });
  return std::string(Trim(text));
}

Result<Caller> CallerOf(const Json& claims, const OidcSettings& settings) {
  if (AuthorText(claims["sub"]).empty()) return Invalid("it has no subject");
  Caller caller{.id = "oidc:" + claims["sub"].text(), .role = settings.default_role};
  if (claims["email_verified"].text() != "false") caller.email = AuthorText(claims["email"]);
  for (const std::string_view claim : {"name", "preferred_username", "sub"}) {
    if (caller.name.empty()) caller.name = AuthorText(claims[claim]);
  }
  const Json& values = ClaimAt(claims, settings.roles_claim);
  for (const OidcSettings::Grant& grant : settings.grants) {
    if (Holds(values, grant.value)) caller.role = std::max(caller.role, grant.role);
  }
  return caller;
}

}  // namespace

std::optional<Caller> Oidc::Recall(const std::string& hash) {
  const std::scoped_lock lock(mutex_);
  const auto found = verified_.find(hash);
  if (found == verified_.end() || found->second.until <= Now()) return std::nullopt;
  return found->second.caller;
}

Result<Caller> Oidc::Verify(std::string_view token, const std::string& hash) {
  WEIR_ASSIGN_OR_RETURN(const Jwt jwt, ParseJwt(token));
  WEIR_ASSIGN_OR_RETURN(const sys_seconds end, CheckClaims(jwt.claims, settings_));
  const Result<bool> genuine = keys_.Signed(jwt);
  if (!genuine) {
    return Fail(ErrorKind::kIo, "the OIDC issuer's keys cannot be had: {}",
                genuine.error().message);
  }
  if (!*genuine) return Invalid("none of the issuer's keys signed it");
  WEIR_ASSIGN_OR_RETURN(Caller caller, CallerOf(jwt.claims, settings_));
  const std::scoped_lock lock(mutex_);
  if (verified_.size() >= kMaxRemembered) verified_.clear();
  verified_[hash] = {caller, std::min(end, Now() + kMemory)};
  return caller;
}

}  // namespace weir::server
