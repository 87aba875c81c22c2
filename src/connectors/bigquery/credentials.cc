#include "connectors/bigquery/credentials.h"

#include <cstdlib>

#include "base/text.h"
#include "connectors/common/oauth.h"
#include "connectors/common/rsa_key.h"
#include "io/file.h"

namespace weir::connectors::bigquery {
namespace {

constexpr std::string_view kGoogleIssuer = "https://oauth2.googleapis.com/token";
constexpr std::string_view kReadingScope =
    "https://www.googleapis.com/auth/cloud-platform.read-only";
constexpr const char* kKeyFileVariable = "GOOGLE_APPLICATION_CREDENTIALS";

// Whoever wrote the key has chosen this, and no list of allowed hosts has seen it.
Result<std::string> IssuerOf(const Json& key, const Access& access, const std::string& url) {
  const std::string& given = key["token_uri"].text();
  if (given.empty() || given == kGoogleIssuer) return std::string(kGoogleIssuer);
  WEIR_ASSIGN_OR_RETURN(const net::Url issuer, In("token_uri", net::ParseUrl(given)));
  WEIR_ASSIGN_OR_RETURN(const net::Url service, net::ParseUrl(url));
  if (issuer.Origin() == service.Origin()) return issuer.ToText();
  if (access.options.is_untrusted) {
    return Invalid("'token_uri' must be Google's, or on the host of 'url'");
  }
  if (issuer.scheme != "https") return Invalid("'token_uri' must start with https://");
  return issuer.ToText();
}

Result<TokenSource> ServiceAccountTokens(std::string_view bytes, const Access& access,
                                         const std::string& url) {
  // The parser's own error could quote the key.
  const Json key = ParseJson(DecodeText(bytes).value_or("")).value_or(Json());
  if (key["type"].text() != "service_account" || key["client_email"].text().empty()) {
    return Invalid("it is not the JSON of a service account's key");
  }
  WEIR_ASSIGN_OR_RETURN(const RsaKey signer,
                        In("private_key", RsaKey::FromPem(key["private_key"].text())));
  WEIR_ASSIGN_OR_RETURN(const std::string issuer, IssuerOf(key, access, url));
  const Json claims = Json::Object(
      {{"iss", key["client_email"]}, {"scope", kReadingScope}, {"aud", kGoogleIssuer}});
  return [=, key_id = key["private_key_id"].text()]() -> Result<Token> {
    WEIR_ASSIGN_OR_RETURN(const std::string jwt,
                          signer.SignJwt(claims, std::chrono::hours(1), key_id));
    const auto form = std::to_array<net::Parameter>(
        {{"grant_type", "urn:ietf:params:oauth:grant-type:jwt-bearer"}, {"assertion", jwt}});
    return RequestToken(access, issuer, form);
  };
}

}  // namespace

Result<TokenSource> GoogleTokens(const Access& access, const std::string& url) {
  const std::string token = access.Value("token");
  const std::string key = access.Value("credentials");
  if (!token.empty() && !key.empty()) return Invalid("give 'credentials' or 'token', but not both");
  if (!token.empty()) return [token]() -> Result<Token> { return Token{token}; };
  if (!key.empty()) return In("credentials", ServiceAccountTokens(key, access, url));

  if (access.options.is_untrusted) return Invalid("it needs 'credentials' or 'token'");
  const char* file = std::getenv(kKeyFileVariable);
  if (file == nullptr || *file == '\0') {
    return Invalid("it needs 'credentials', 'token' or {}", kKeyFileVariable);
  }
  // ReadFile's error would quote a key that was put where its path belongs.
  const Result<std::string> saved = ReadFile(file);
  if (!saved) return Invalid("{} names no file that can be read", kKeyFileVariable);
  return In(kKeyFileVariable, ServiceAccountTokens(*saved, access, url));
}

}  // namespace weir::connectors::bigquery
