#include "guard/seal.h"

#include <openssl/rand.h>

#include "guard/openssl.h"

namespace weir {

Status Seal(const Key& key, const ColumnView& rows, TextColumn& sealed) {
  constexpr int kNonceSize = 12;
  constexpr int kTagSize = 16;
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

}  // namespace weir
