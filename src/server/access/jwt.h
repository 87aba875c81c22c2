// Signed JSON Web Tokens, and the public keys that check them. No error quotes a token.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/json.h"
#include "base/result.h"

namespace weir::server {

// Nothing in it is to be believed before IsSignedBy.
struct Jwt {
  Json header;
  Json claims;
  std::string signed_text;
  std::string signature;
};

Result<Jwt> ParseJwt(std::string_view token);

struct SigningKey {
  std::string id;
  std::string kind;       // "RSA", or the curve
  std::string algorithm;  // if empty, any of its kind
  std::string pem;

  bool operator==(const SigningKey&) const = default;
};

// Nothing if the JWK is not a public key for signatures, of a kind and size that is accepted.
std::optional<SigningKey> ReadJwk(const Json& jwk);

// Only RS, PS, ES and EdDSA count: never "none", nor an HMAC that takes the public key as secret.
bool IsSignedBy(const Jwt& token, const SigningKey& key);

}  // namespace weir::server
