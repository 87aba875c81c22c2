#include "store/sha256.h"

#include <openssl/sha.h>

#include <array>

#include "base/text.h"

namespace weir::store {

std::string Sha256(std::string_view bytes) {
  std::array<char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(),
         reinterpret_cast<unsigned char*>(digest.data()));
  return ToHex({digest.data(), digest.size()});
}

}  // namespace weir::store
