#include "server/access/secrets.h"

#include <openssl/evp.h>
#include <openssl/rand.h>

#include <stdexcept>

#include "base/encodings.h"
#include "base/text.h"

namespace weir::server {
namespace {

unsigned char* Bytes(std::string& text) { return reinterpret_cast<unsigned char*>(text.data()); }

}  // namespace

Result<std::string> NewToken() {
  std::string bytes(32, '\0');
  if (RAND_priv_bytes(Bytes(bytes), static_cast<int>(bytes.size())) != 1) {
    return Fail(ErrorKind::kIo, "the system gave no random bytes");
  }
  return "weir_" + ToHex(bytes);
}

std::string HashOfToken(std::string_view token) {
  // Looked up once: that takes longer than the hash does.
  static const EVP_MD* const sha256 = EVP_MD_fetch(nullptr, "SHA256", nullptr);
  std::string digest(32, '\0');
  if (EVP_Digest(token.data(), token.size(), Bytes(digest), nullptr, sha256, nullptr) != 1) {
    throw std::runtime_error("OpenSSL cannot compute SHA-256");
  }
  return ToHex(digest);
}

std::string TokenIn(std::string_view authorization) {
  const size_t space = authorization.find(' ');
  if (space == std::string_view::npos) return "";
  const std::string_view scheme = authorization.substr(0, space);
  std::string value(Trim(authorization.substr(space)));
  if (EqualsIgnoringCase(scheme, "Bearer")) return value;
  if (!EqualsIgnoringCase(scheme, "Basic")) return "";
  const std::string pair = DecodeBase64(value).value_or("");
  const size_t colon = pair.find(':');
  if (colon == std::string::npos) return "";
  return colon + 1 == pair.size() ? pair.substr(0, colon) : pair.substr(colon + 1);
}

}  // namespace weir::server
