#include "connectors/common/rsa_key.h"

#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/pem.h>
#include <openssl/sha.h>

#include <algorithm>

#include "base/clock.h"
#include "base/encodings.h"

namespace weir::connectors {
namespace {

std::string Base64ForJwt(std::string_view bytes) {
  std::string text = EncodeBase64(bytes);
  std::erase(text, '=');
  std::ranges::replace(text, '+', '-');
  std::ranges::replace(text, '/', '_');
  return text;
}

unsigned char* UnsignedBytes(std::string& text) {
  return reinterpret_cast<unsigned char*>(text.data());
}

}  // namespace

Result<RsaKey> RsaKey::FromPem(std::string pem, std::string passphrase) {
  for (size_t at = 0; (at = pem.find("\\n", at)) != pem.npos;) pem.replace(at, 2, "\n");
  const std::unique_ptr<BIO, decltype(&BIO_free)> input(BIO_new_mem_buf(pem.c_str(), -1), BIO_free);
  // Without a callback, the last argument is the passphrase. Only a null one brings a prompt.
  std::shared_ptr<EVP_PKEY> key(
      PEM_read_bio_PrivateKey(input.get(), nullptr, nullptr, passphrase.data()), EVP_PKEY_free);
  ERR_clear_error();
  if (!key && pem.contains("ENCRYPTED")) {
    return Invalid("the key is encrypted, and the passphrase is {}",
                   passphrase.empty() ? "missing" : "wrong");
  }
  if (!key) return Invalid("it is not a private key in PEM; give the key itself, and not a path");
  if (EVP_PKEY_get_base_id(key.get()) != EVP_PKEY_RSA) return Invalid("it is not an RSA key");
  return RsaKey(std::move(key));
}

std::string RsaKey::Fingerprint() const {
  std::string der(std::max(i2d_PUBKEY(key_.get(), nullptr), 0), '\0');
  unsigned char* end = UnsignedBytes(der);
  i2d_PUBKEY(key_.get(), &end);
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  SHA256(UnsignedBytes(der), der.size(), UnsignedBytes(digest));
  return EncodeBase64(digest);
}

Result<std::string> RsaKey::SignJwt(Json claims, std::chrono::seconds lifetime,
                                    std::string_view key_id) const {
  Json header = Json::Object({{"alg", "RS256"}, {"typ", "JWT"}});
  if (!key_id.empty()) header.Add("kid", key_id);
  const int64_t now = NowMillis() / 1000;
  claims.Set("iat", now);
  claims.Set("exp", now + lifetime.count());
  std::string text = Format("{}.{}", Base64ForJwt(ToJson(header)), Base64ForJwt(ToJson(claims)));

  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(),
                                                                        EVP_MD_CTX_free);
  std::string signature(EVP_PKEY_get_size(key_.get()), '\0');
  size_t size = signature.size();
  if (EVP_DigestSignInit(context.get(), nullptr, EVP_sha256(), nullptr, key_.get()) != 1 ||
      EVP_DigestSign(context.get(), UnsignedBytes(signature), &size, UnsignedBytes(text),
                     text.size()) != 1) {
    ERR_clear_error();
    return Fail(ErrorKind::kIo, "the private key cannot sign a token");
  }
  return Format("{}.{}", text, Base64ForJwt(signature.substr(0, size)));
}

}  // namespace weir::connectors
