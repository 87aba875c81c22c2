// A private key that signs JSON Web Tokens, with RS256.
#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <string_view>

#include "base/json.h"
#include "base/result.h"

struct evp_pkey_st;

namespace weir::connectors {

class RsaKey {
 public:
  // PKCS #8 or PKCS #1. Line ends may be spelt \n, as on one line of a file of variables. No error
  // quotes the key, and nothing asks at the terminal for a missing passphrase.
  static Result<RsaKey> FromPem(std::string pem, std::string passphrase = "");

  // The SHA-256 of the public key's SubjectPublicKeyInfo, in base64.
  std::string Fingerprint() const;

  // `claims` gets `iat` and `exp`. `key_id` may be empty.
  Result<std::string> SignJwt(Json claims, std::chrono::seconds lifetime,
                              std::string_view key_id = "") const;

 private:
  explicit RsaKey(std::shared_ptr<evp_pkey_st> key) : key_(std::move(key)) {}

  std::shared_ptr<evp_pkey_st> key_;
};

}  // namespace weir::connectors
