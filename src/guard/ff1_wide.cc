// FF1 for long values: the standard's steps as written, on OpenSSL's big numbers.
#include <openssl/bn.h>

#include <limits>
#include <vector>

#include "guard/ff1_blocks.h"

namespace weir::ff1 {
namespace {

using openssl::Check;
using BigNumber = openssl::Owned<BIGNUM, BN_clear_free>;

// Numerals are converted a machine word at a time.
bool HasRoom(BN_ULONG scale, uint32_t radix) {
  return scale <= std::numeric_limits<BN_ULONG>::max() / radix;
}

struct Half {
  std::span<uint16_t> numerals;
  BigNumber value{BN_new()};
  BigNumber modulus{BN_new()};

  bool Read(uint32_t radix) {
    bool ok = value && modulus && BN_one(modulus.get()) == 1;
    for (size_t i = 0; ok && i < numerals.size();) {
      BN_ULONG word = 0;
      BN_ULONG scale = 1;
      for (; i < numerals.size() && HasRoom(scale, radix); scale *= radix) {
        word = word * radix + numerals[i++];
      }
      ok = BN_mul_word(value.get(), scale) == 1 && BN_add_word(value.get(), word) == 1 &&
           BN_mul_word(modulus.get(), scale) == 1;
    }
    return ok;
  }

  bool Write(uint32_t radix) {
    BN_ULONG full_scale = 1;
    while (HasRoom(full_scale, radix)) full_scale *= radix;
    for (size_t i = numerals.size(); i > 0;) {
      BN_ULONG word = BN_div_word(value.get(), full_scale);
      if (word >= full_scale) return false;
      for (BN_ULONG scale = full_scale; i > 0 && scale > 1; scale /= radix, word /= radix) {
        numerals[--i] = word % radix;
      }
    }
    return true;
  }
};

// S: the CBC-MAC of P and Q, stretched to `blocks` blocks.
Result<std::vector<Block>> MakeS(EVP_CIPHER_CTX* ecb, Block mac, std::string_view q,
                                 size_t blocks) {
  for (; !q.empty(); q.remove_prefix(kBlockSize)) {
    XorInto(mac, q);
    WEIR_RETURN_IF_ERROR(Encrypt(ecb, {&mac, 1}));
  }
  std::vector<Block> s(blocks, mac);
  for (size_t j = 1; j < blocks; ++j) {
    for (size_t i = 0; i < sizeof j; ++i) s[j][kBlockSize - 1 - i] ^= j >> (8 * i);
  }
  if (blocks > 1) WEIR_RETURN_IF_ERROR(Encrypt(ecb, std::span(s).subspan(1)));
  return s;
}

}  // namespace

Status RunWide(EVP_CIPHER_CTX* ecb, uint32_t radix, CipherDirection direction, const Ff1Row& row) {
  const size_t n = row.numerals.size();
  std::array<Half, 2> halves = {Half{row.numerals.first(n / 2)}, Half{row.numerals.subspan(n / 2)}};
  const openssl::Owned<BN_CTX, BN_CTX_free> scratch(BN_CTX_new());
  const BigNumber y(BN_new());
  WEIR_RETURN_IF_ERROR(Check(scratch && y && halves[0].Read(radix) && halves[1].Read(radix) &&
                             BN_sub(y.get(), halves[1].modulus.get(), BN_value_one()) == 1));
  const int b = BN_num_bytes(y.get());
  const int d = 4 * ((b + 3) / 4) + 4;
  Block mac_of_p = MakeP(radix, n, row.tweak.size());
  WEIR_RETURN_IF_ERROR(Encrypt(ecb, {&mac_of_p, 1}));
  std::string q(row.tweak);
  q.resize(((q.size() + b) / kBlockSize + 1) * kBlockSize);
  unsigned char* q_number = reinterpret_cast<unsigned char*>(q.data()) + q.size() - b;

  const auto combine = direction == CipherDirection::kEncrypt ? BN_mod_add : BN_mod_sub;
  for (int i = 0; i < kRounds; ++i) {
    const int round = direction == CipherDirection::kEncrypt ? i : kRounds - 1 - i;
    const Half& changed = halves[round % 2];
    q_number[-1] = round;
    BN_bn2binpad(halves[1 - round % 2].value.get(), q_number, b);
    WEIR_ASSIGN_OR_RETURN(const auto s, MakeS(ecb, mac_of_p, q, (d + kBlockSize - 1) / kBlockSize));
    WEIR_RETURN_IF_ERROR(
        Check(BN_bin2bn(reinterpret_cast<const unsigned char*>(s.data()), d, y.get()) != nullptr &&
              combine(changed.value.get(), changed.value.get(), y.get(), changed.modulus.get(),
                      scratch.get()) == 1));
  }
  return Check(halves[0].Write(radix) && halves[1].Write(radix));
}

}  // namespace weir::ff1
