#include "guard/seal.h"

#include <openssl/rand.h>

#include "guard/openssl.h"

namespace weir {
namespace {

constexpr int kNonceSize = 12;
constexpr int kTagSize = 16;

bool Decrypt(EVP_CIPHER_CTX* cipher, std::string_view sealed, std::string& out) {
  if (sealed.size() < kNonceSize + kTagSize) return false;
  const std::string_view body = sealed.substr(kNonceSize, sealed.size() - kNonceSize - kTagSize);
  std::string tag(sealed.substr(sealed.size() - kTagSize));
  unsigned char* row = openssl::Extend(out, body.size());
  int written = 0;
  return EVP_DecryptInit_ex2(cipher, nullptr, nullptr, openssl::Bytes(sealed), nullptr) == 1 &&
         EVP_DecryptUpdate(cipher, row, &written, openssl::Bytes(body),
                           static_cast<int>(body.size())) == 1 &&
         EVP_CIPHER_CTX_ctrl(cipher, EVP_CTRL_AEAD_SET_TAG, kTagSize, tag.data()) == 1 &&
         EVP_DecryptFinal_ex(cipher, row + body.size(), &written) == 1;
}

}  // namespace

Status Seal(const Key& key, const ColumnView& rows, TextColumn& sealed) {
  WEIR_ASSIGN_OR_RETURN(const openssl::Cipher cipher, openssl::OpenAes("GCM", key, "quarantine"));
  sealed.Clear();
  for (size_t i = 0; i < rows.size; ++i) {
    const std::string_view row = rows.text(i);
    unsigned char* nonce = openssl::Extend(sealed.bytes, kNonceSize + row.size() + kTagSize);
    unsigned char* body = nonce + kNonceSize;
    unsigned char* tag = body + row.size();
    int written = 0;
    WEIR_RETURN_IF_ERROR(openssl::Check(
        RAND_bytes(nonce, kNonceSize) == 1 &&
        EVP_EncryptInit_ex2(cipher.get(), nullptr, nullptr, nonce, nullptr) == 1 &&
        EVP_EncryptUpdate(cipher.get(), body, &written, openssl::Bytes(row),
                          static_cast<int>(row.size())) == 1 &&
        EVP_EncryptFinal_ex(cipher.get(), tag, &written) == 1 &&
        EVP_CIPHER_CTX_ctrl(cipher.get(), EVP_CTRL_AEAD_GET_TAG, kTagSize, tag) == 1));
    WEIR_RETURN_IF_ERROR(sealed.EndValue());
  }
  return {};
}

Status Unseal(const Key& key, const ColumnView& sealed, TextColumn& rows) {
  WEIR_ASSIGN_OR_RETURN(const openssl::Cipher cipher, openssl::OpenAes("GCM", key, "quarantine"));
  rows.Clear();
  for (size_t i = 0; i < sealed.size; ++i) {
    if (!Decrypt(cipher.get(), sealed.text(i), rows.bytes)) {
      return Invalid("a quarantined row was not sealed with this key 'quarantine', or was changed");
    }
    WEIR_RETURN_IF_ERROR(rows.EndValue());
  }
  return {};
}

}  // namespace weir
