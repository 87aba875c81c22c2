#include "server/access/jwt.h"

#include <jwt-cpp/jwt.h>

#include <algorithm>
#include <array>

#include "base/text.h"

namespace weir::server {
namespace {

constexpr size_t kLeastRsaBytes = 2048 / 8;

template <typename Algorithm>
bool Verify(const Jwt& token, const std::string& pem) {
  std::error_code error;
  Algorithm(pem).verify(token.signed_text, token.signature, error);
  return !error;
}

struct Scheme {
  std::string_view algorithm;
  std::string_view key_kind;
  bool (*verify)(const Jwt&, const std::string&);
};

constexpr auto kSchemes = std::to_array<Scheme>({
    {"RS256", "RSA", Verify<jwt::algorithm::rs256>},
    {"RS384", "RSA", Verify<jwt::algorithm::rs384>},
    {"RS512", "RSA", Verify<jwt::algorithm::rs512>},
    {"PS256", "RSA", Verify<jwt::algorithm::ps256>},
    {"PS384", "RSA", Verify<jwt::algorithm::ps384>},
    {"PS512", "RSA", Verify<jwt::algorithm::ps512>},
    {"ES256", "P-256", Verify<jwt::algorithm::es256>},
    {"ES384", "P-384", Verify<jwt::algorithm::es384>},
    {"ES512", "P-521", Verify<jwt::algorithm::es512>},
    {"EdDSA", "Ed25519", Verify<jwt::algorithm::ed25519>},
});

// Empty if it is malformed.
std::string FromBase64Url(std::string_view text) {
  using Alphabet = jwt::alphabet::base64url;
  try {
    return jwt::base::decode<Alphabet>(jwt::base::pad<Alphabet>(std::string(text)));
  } catch (const std::exception&) {
    return "";
  }
}

Json ObjectIn(std::string_view part) {
  const std::string text = FromBase64Url(part);
  return IsUtf8(text) ? ParseJson(text).value_or(Json()) : Json();
}

// Empty for a key that is not accepted. Throws for one that is malformed.
std::string PemOf(const Json& jwk) {
  const std::string& type = jwk["kty"].text();
  if (type == "RSA" && FromBase64Url(jwk["n"].text()).size() >= kLeastRsaBytes) {
    return jwt::helper::create_public_key_from_rsa_components(jwk["n"].text(), jwk["e"].text());
  }
  if (type == "EC") {
    return jwt::helper::create_public_key_from_ec_components(jwk["crv"].text(), jwk["x"].text(),
                                                             jwk["y"].text());
  }
  if (type == "OKP" && jwk["crv"].text() == "Ed25519") {
    // RFC 8410: the same twelve bytes of DER come before every such key.
    const std::string der = *FromHex("302a300506032b6570032100") + FromBase64Url(jwk["x"].text());
    return Format("-----BEGIN PUBLIC KEY-----\n{}\n-----END PUBLIC KEY-----\n",
                  jwt::base::encode<jwt::alphabet::base64>(der));
  }
  return "";
}

}  // namespace

Result<Jwt> ParseJwt(std::string_view token) {
  if (std::ranges::count(token, '.') != 2) return Invalid("it is not a signed JWT");
  const size_t first = token.find('.');
  const size_t last = token.rfind('.');
  Jwt parsed{.header = ObjectIn(token.substr(0, first)),
             .claims = ObjectIn(token.substr(first + 1, last - first - 1)),
             .signed_text = std::string(token.substr(0, last)),
             .signature = FromBase64Url(token.substr(last + 1))};
  if (!parsed.header.is_object() || !parsed.claims.is_object() || parsed.signature.empty()) {
    return Invalid("it is not a signed JWT");
  }
  if (parsed.header.Find("crit") != nullptr) return Invalid("it needs an extension of JWT");
  return parsed;
}

std::optional<SigningKey> ReadJwk(const Json& jwk) {
  if (jwk.Find("use") != nullptr && jwk["use"].text() != "sig") return std::nullopt;
  try {
    SigningKey key{.id = jwk["kid"].text(),
                   .kind = jwk["kty"].text() == "RSA" ? "RSA" : jwk["crv"].text(),
                   .algorithm = jwk["alg"].text(),
                   .pem = PemOf(jwk)};
    if (key.pem.empty()) return std::nullopt;
    return key;
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

bool IsSignedBy(const Jwt& token, const SigningKey& key) {
  const std::string& algorithm = token.header["alg"].text();
  const auto* scheme = std::ranges::find(kSchemes, algorithm, &Scheme::algorithm);
  if (scheme == kSchemes.end() || scheme->key_kind != key.kind) return false;
  if (!key.algorithm.empty() && key.algorithm != algorithm) return false;
  try {
    return scheme->verify(token, key.pem);
  } catch (const std::exception&) {
    return false;
  }
}

}  // namespace weir::server
