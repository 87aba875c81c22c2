#include "connectors/common/oauth.h"

#include <algorithm>

namespace weir::connectors {

Result<Token> RequestToken(const Access& access, const std::string& url,
                           std::span<const net::Parameter> form, std::vector<net::Header> headers) {
  WEIR_ASSIGN_OR_RETURN(Rest issuer, Rest::Open(access, {.url = url}));
  for (const net::Header& header : headers) {
    issuer.AddSecret(header.value.substr(header.value.find(' ') + 1));
  }
  for (const auto& [name, value] : form) {
    if (name == "assertion") issuer.AddSecret(std::string(value));
  }
  headers.push_back({"Content-Type", "application/x-www-form-urlencoded"});
  const Result<Json> answer = issuer.Call({.method = "POST",
                                           .url = url,
                                           .headers = std::move(headers),
                                           .body = net::EncodeParameters(form),
                                           .repeatable = true});
  // Whatever its status, it must not pass for a table that is missing or forbidden.
  if (!answer) return Fail(ErrorKind::kIo, "getting a token: {}", answer.error().message);
  Token token{(*answer)["access_token"].text()};
  if (token.value.empty()) return Fail(ErrorKind::kIo, "getting a token: the answer holds none");
  // Some issuers send the number as a string.
  constexpr int64_t kLongestLifetime = 86'400;
  const Json lifetime = ParseJson((*answer)["expires_in"].text()).value_or(Json());
  if (const int64_t seconds = lifetime.AsInt().value_or(0); seconds > 0) {
    token.lifetime = std::chrono::seconds(std::min(seconds, kLongestLifetime));
  }
  return token;
}

Result<TokenSource> TokenOrClient(const Access& access, const OAuthDefaults& defaults) {
  const std::string token = access.Value("token");
  const std::string id = access.Value("clientId");
  const std::string secret = access.Value("clientSecret");
  if (id.empty() != secret.empty()) return Invalid("'clientId' and 'clientSecret' go together");
  if (!token.empty() && !id.empty()) return Invalid("give 'token' or 'clientId', but not both");
  if (!token.empty()) return [token]() -> Result<Token> { return Token{token}; };
  if (id.empty()) return TokenSource();

  WEIR_ASSIGN_OR_RETURN(const std::string url, access.BaseUrl("tokenUrl", defaults.token_url));
  return [=, scope = access.Value("scope", defaults.scope)] {
    std::vector<net::Parameter> form = {{"grant_type", "client_credentials"}, {"scope", scope}};
    if (defaults.secret_in_header) {
      return RequestToken(access, url, form, {net::BasicAuthorization(id, secret)});
    }
    form.emplace_back("client_id", id);
    form.emplace_back("client_secret", secret);
    return RequestToken(access, url, form);
  };
}

}  // namespace weir::connectors
