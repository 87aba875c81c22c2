#include "server/access/issuer_keys.h"

#include <algorithm>

#include "net/http.h"
#include "net/loopback.h"

namespace weir::server {
namespace {

// How long a key that the issuer has withdrawn may still be believed.
constexpr std::chrono::minutes kKeyLifetime{5};
// So that forged tokens cannot turn the server on the issuer.
constexpr std::chrono::seconds kLeastPause{1};

Result<Json> FetchJson(net::HttpClient& client, const std::string& url) {
  WEIR_RETURN_IF_ERROR(RequireHttpsOffLoopback(url));
  WEIR_ASSIGN_OR_RETURN(const net::Response response, client.Send({.url = url}));
  if (!response.ok()) return Fail(ErrorKind::kIo, "the issuer answered {}", response.status);
  return ParseJson(response.body);
}

bool AnySigned(const std::vector<SigningKey>& keys, const Jwt& token) {
  const std::string& id = token.header["kid"].text();
  return std::ranges::any_of(keys, [&](const SigningKey& key) {
    return (id.empty() || id == key.id) && IsSignedBy(token, key);
  });
}

}  // namespace

Status RequireHttpsOffLoopback(std::string_view url) {
  WEIR_ASSIGN_OR_RETURN(const net::Url parsed, net::ParseUrl(url));
  if (parsed.scheme == "https" || net::IsLoopbackHost(parsed.host)) return {};
  return Invalid("{} must use https", parsed.Origin());
}

Result<bool> IssuerKeys::Signed(const Jwt& token) {
  const Result<Keys> known = NoOlderThan(kKeyLifetime);
  if (known && AnySigned(**known, token)) return true;
  WEIR_ASSIGN_OR_RETURN(const Keys fresh, NoOlderThan(kLeastPause));
  return fresh != known && AnySigned(*fresh, token);
}

Result<IssuerKeys::Keys> IssuerKeys::NoOlderThan(Clock::duration max_age) {
  const auto recent = [&]() -> std::optional<Result<Keys>> {
    const std::scoped_lock lock(mutex_);
    if (asked_at_ && Clock::now() - *asked_at_ < max_age) return keys_;
    return std::nullopt;
  };
  if (auto keys = recent()) return *std::move(keys);
  const std::scoped_lock turn(fetching_);
  if (auto keys = recent()) return *std::move(keys);
  Result<Keys> fetched = Fetch();
  const std::scoped_lock lock(mutex_);
  if (fetched || !keys_ || *keys_ == nullptr) keys_ = std::move(fetched);
  asked_at_ = Clock::now();
  return keys_;
}

Result<IssuerKeys::Keys> IssuerKeys::Fetch() const {
  constexpr std::chrono::seconds kPatience{5};
  const net::ConnectionOptions connection{
      .ca_file = ca_file_, .connect_timeout = kPatience, .timeout = kPatience, .attempts = 1};
  WEIR_ASSIGN_OR_RETURN(
      net::HttpClient client,
      net::HttpClient::Make({.connection = connection, .max_response_bytes = size_t{1} << 20}));
  const std::string base = issuer_.substr(0, issuer_.find_last_not_of('/') + 1);
  WEIR_ASSIGN_OR_RETURN(
      const Json discovery,
      In("discovery", FetchJson(client, base + "/.well-known/openid-configuration")));
  if (discovery["issuer"].text() != issuer_) {
    return Invalid("discovery names another issuer than server.oidc.issuer does");
  }
  WEIR_ASSIGN_OR_RETURN(const Json set,
                        In("jwks_uri", FetchJson(client, discovery["jwks_uri"].text())));
  if (!set["keys"].is_array()) return Invalid("jwks_uri: the answer lists no keys");
  auto keys = std::make_shared<std::vector<SigningKey>>();
  for (const Json& jwk : set["keys"].items()) {
    if (std::optional<SigningKey> key = ReadJwk(jwk)) keys->push_back(*std::move(key));
  }
  return keys;
}

}  // namespace weir::server
