// What FF1's two paths share: AES blocks, and the start of the CBC-MAC.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "guard/ff1.h"
#include "guard/openssl.h"

namespace weir::ff1 {

inline constexpr int kRounds = 10;
inline constexpr size_t kBlockSize = 16;
using Block = std::array<unsigned char, kBlockSize>;

// In place. One call for many blocks lets the processor overlap them.
inline Status Encrypt(EVP_CIPHER_CTX* ecb, std::span<Block> blocks) {
  auto* bytes = reinterpret_cast<unsigned char*>(blocks.data());
  int written = 0;
  return openssl::Check(
      EVP_EncryptUpdate(ecb, bytes, &written, bytes, static_cast<int>(blocks.size_bytes())) == 1);
}

inline Block MakeP(uint32_t radix, size_t n, size_t t) {
  const auto byte = [](size_t value, int shift = 0) {
    return static_cast<uint8_t>(value >> shift);
  };
  return {1,           2,           1,           byte(radix, 16), byte(radix, 8), byte(radix),
          kRounds,     byte(n / 2), byte(n, 24), byte(n, 16),     byte(n, 8),     byte(n),
          byte(t, 24), byte(t, 16), byte(t, 8),  byte(t)};
}

inline void XorInto(Block& block, std::string_view bytes) {
  for (size_t i = 0; i < std::min(bytes.size(), kBlockSize); ++i) block[i] ^= bytes[i];
}

// One row whose halves do not fit 64 bits.
Status RunWide(EVP_CIPHER_CTX* ecb, uint32_t radix, CipherDirection direction, const Ff1Row& row);

}  // namespace weir::ff1
