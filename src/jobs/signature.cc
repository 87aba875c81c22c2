#include "jobs/signature.h"

#include <openssl/crypto.h>
#include <openssl/evp.h>

#include <charconv>
#include <ctime>

#include "base/text.h"

namespace weir::jobs {

Result<std::string> HmacInHex(std::string_view key, std::string_view text) {
  std::string mac(32, '\0');
  if (EVP_Q_mac(nullptr, "HMAC", nullptr, "SHA256", nullptr, key.data(), key.size(),
                reinterpret_cast<const unsigned char*>(text.data()), text.size(),
                reinterpret_cast<unsigned char*>(mac.data()), mac.size(), nullptr) == nullptr) {
    return Fail(ErrorKind::kIo, "OpenSSL cannot compute an HMAC");
  }
  return ToHex(mac);
}

Result<std::string> Signature(std::string_view secret, std::string_view timestamp,
                              std::string_view body) {
  WEIR_ASSIGN_OR_RETURN(const auto mac, HmacInHex(secret, Format("{}.{}", timestamp, body)));
  return "sha256=" + mac;
}

bool IsSigned(std::string_view signature, std::string_view secret, std::string_view timestamp,
              std::string_view body) {
  constexpr int64_t kToleranceSeconds = 300;
  int64_t then = 0;
  std::from_chars(timestamp.begin(), timestamp.end(), then);
  const int64_t now = std::time(nullptr);
  if (then < now - kToleranceSeconds || then > now + kToleranceSeconds) return false;
  const Result<std::string> expected = Signature(secret, timestamp, body);
  return expected && expected->size() == signature.size() &&
         CRYPTO_memcmp(expected->data(), signature.data(), signature.size()) == 0;
}

}  // namespace weir::jobs
