#include "guard/scrambler.h"

#include "guard/openssl.h"

namespace weir {

Result<Scrambler> MakeScrambler(const Key& key) {
  WEIR_ASSIGN_OR_RETURN(openssl::Cipher opened, openssl::OpenAes("ECB", key, "scrambling"));
  return [cipher = std::move(opened)](std::span<std::byte> blocks) {
    auto* bytes = reinterpret_cast<unsigned char*>(blocks.data());
    int written = 0;
    return openssl::Check(EVP_EncryptUpdate(cipher.get(), bytes, &written, bytes,
                                            static_cast<int>(blocks.size())) == 1);
  };
}

}  // namespace weir
