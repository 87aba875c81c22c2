// Ownership and errors for OpenSSL's C interface. Only this folder's .cc files include it.
#pragma once

#include <openssl/err.h>
#include <openssl/evp.h>

#include <memory>
#include <string>
#include <string_view>

#include "base/result.h"
#include "guard/key.h"

namespace weir::openssl {

template <auto kFree>
struct Free {
  void operator()(auto* object) const { kFree(object); }
};

template <typename T, auto kFree>
using Owned = std::unique_ptr<T, Free<kFree>>;
using Cipher = Owned<EVP_CIPHER_CTX, EVP_CIPHER_CTX_free>;

inline const unsigned char* Bytes(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

// Adds `size` bytes to `text`, for OpenSSL to fill.
inline unsigned char* Extend(std::string& text, size_t size) {
  text.resize(text.size() + size);
  return reinterpret_cast<unsigned char*>(text.data() + text.size() - size);
}

// For calls that fail only when the library or the machine does.
inline Status Check(bool succeeded) {
  if (succeeded) [[likely]] {
    return {};
  }
  const char* reason = ERR_reason_error_string(ERR_get_error());
  ERR_clear_error();
  return Fail(ErrorKind::kIo, "OpenSSL failed: {}", reason != nullptr ? reason : "no reason given");
}

// A context for the cipher of that name, such as "AES-128-ECB", with its key set.
inline Result<Cipher> OpenCipher(const std::string& name, const Key& key, bool encrypt = true) {
  EVP_CIPHER* algorithm = EVP_CIPHER_fetch(nullptr, name.c_str(), nullptr);
  Cipher cipher(EVP_CIPHER_CTX_new());
  const bool opened =
      algorithm != nullptr && cipher &&
      EVP_CipherInit_ex2(cipher.get(), algorithm, key.data(), nullptr, encrypt, nullptr) == 1;
  EVP_CIPHER_free(algorithm);
  WEIR_RETURN_IF_ERROR(Check(opened));
  return cipher;
}

// `user` names what needs the key, for the error.
inline Result<Cipher> OpenAes(std::string_view mode, const Key& key, std::string_view user) {
  if (key.size() != 16 && key.size() != 24 && key.size() != 32) {
    return Invalid("{} needs a key of 16, 24 or 32 bytes, not {}", user, key.size());
  }
  return OpenCipher(Format("AES-{}-{}", 8 * key.size(), mode), key);
}

}  // namespace weir::openssl
