#include "guard/key.h"

#include <openssl/core_names.h>
#include <openssl/kdf.h>
#include <openssl/rand.h>

#include "base/text.h"
#include "guard/openssl.h"

namespace weir {

Result<Key> Key::FromHex(std::string_view hex) {
  hex = Trim(hex);
  if (hex.empty()) return Invalid("the key is empty");
  if (hex.size() % 2 != 0) return Invalid("the key is not an even number of hex digits");
  Key key(hex.size() / 2);
  for (size_t i = 0; i < key.size(); ++i) {
    const int high = OPENSSL_hexchar2int(hex[2 * i]);
    const int low = OPENSSL_hexchar2int(hex[2 * i + 1]);
    if (high < 0 || low < 0) return Invalid("the key holds something other than hex digits");
    key.bytes_[i] = static_cast<unsigned char>(high << 4 | low);
  }
  return key;
}

Result<Key> Key::Generate(size_t size) {
  Key key(size);
  WEIR_RETURN_IF_ERROR(
      openssl::Check(RAND_priv_bytes(key.bytes_.data(), static_cast<int>(size)) == 1));
  return key;
}

Key::~Key() { OPENSSL_cleanse(bytes_.data(), bytes_.size()); }

std::string Key::RevealHex() const {
  return ToHex({reinterpret_cast<const char*>(data()), size()});
}

Result<std::string> Key::Fingerprint() const {
  constexpr size_t kSize = 8;
  std::string digest = "SHA256";
  std::string info = "weir fingerprint";
  const OSSL_PARAM parameters[] = {
      OSSL_PARAM_construct_utf8_string(OSSL_KDF_PARAM_DIGEST, digest.data(), 0),
      OSSL_PARAM_construct_octet_string(OSSL_KDF_PARAM_KEY, const_cast<unsigned char*>(data()),
                                        size()),
      OSSL_PARAM_construct_octet_string(OSSL_KDF_PARAM_INFO, info.data(), info.size()),
      OSSL_PARAM_construct_end()};
  const openssl::Owned<EVP_KDF, EVP_KDF_free> hkdf(EVP_KDF_fetch(nullptr, "HKDF", nullptr));
  const openssl::Owned<EVP_KDF_CTX, EVP_KDF_CTX_free> context(EVP_KDF_CTX_new(hkdf.get()));
  std::string fingerprint;
  WEIR_RETURN_IF_ERROR(openssl::Check(
      EVP_KDF_derive(context.get(), openssl::Extend(fingerprint, kSize), kSize, parameters) == 1));
  return ToHex(fingerprint);
}

void Wipe(std::span<char> secret) { OPENSSL_cleanse(secret.data(), secret.size()); }

void IsolateOpenSsl() {
  OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG | OPENSSL_INIT_NO_ATEXIT, nullptr);
}

}  // namespace weir
