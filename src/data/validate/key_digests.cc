#include "data/validate/key_digests.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <bit>
#include <cmath>
#include <ranges>

namespace weir::data {
namespace {

Digest Hash(const void* bytes, size_t size, uint64_t seed) {
  const XXH128_hash_t hash = XXH3_128bits_withSeed(bytes, size, seed);
  return {hash.high64, hash.low64};
}

// As in Spark's grouping, the zeros are equal, and so are the NaNs.
uint64_t Bits(double value) {
  return std::isnan(value) ? ~uint64_t{0} : std::bit_cast<uint64_t>(value + 0.0);
}

// Each key of `left` with each key of the same row in `right`.
Keys Combine(const Keys& left, const Keys& right, uint64_t seed) {
  Keys both;
  size_t first = 0;
  for (const auto [row, digest] : std::views::zip(left.rows, left.digests)) {
    while (first < right.rows.size() && right.rows[first] < row) ++first;
    for (size_t i = first; i < right.rows.size() && right.rows[i] == row; ++i) {
      const std::array pair = {digest, right.digests[i]};
      both.rows.push_back(row);
      both.digests.push_back(Hash(pair.data(), sizeof(pair), seed));
    }
  }
  return both;
}

}  // namespace

Result<KeyDigester> KeyDigester::Make(const Key& secret) {
  KeyDigester digester;
  WEIR_ASSIGN_OR_RETURN(digester.scramble_, MakeScrambler(secret));
  digester.seed_ = XXH3_64bits(secret.data(), secret.size());
  return digester;
}

void KeyDigester::Read(const Flat& column, Keys& keys) {
  const ColumnView values = encoder_.EncodeForComparing(column);
  keys.rows.resize(values.size);
  keys.digests.resize(values.size);
  size_t count = 0;
  const auto each = [&](auto digest) {
    for (size_t i = 0; i < values.size; ++i) {
      if (values.is_null(i)) continue;
      keys.rows[count] = column.row(i);
      keys.digests[count++] = digest(i);
    }
  };
  if (!values.integers.empty()) {
    each([&](size_t i) { return Digest{0, static_cast<uint64_t>(values.integers[i])}; });
  } else if (!values.reals.empty()) {
    each([&](size_t i) { return Digest{0, Bits(values.reals[i])}; });
  } else if (!values.decimals.empty()) {
    each([&](size_t i) { return Hash(&values.decimals[i], sizeof(Int128), seed_); });
  } else {
    each([&](size_t i) { return Hash(values.text(i).data(), values.text(i).size(), seed_); });
  }
  keys.rows.resize(count);
  keys.digests.resize(count);
}

Result<const Keys*> KeyDigester::Run(std::span<const Flat> columns, size_t rule) {
  Read(columns.front(), keys_);
  for (const Flat& column : columns.subspan(1)) {
    Read(column, more_);
    keys_ = Combine(keys_, more_, seed_);
  }
  for (Digest& digest : keys_.digests) digest.high ^= rule;
  WEIR_RETURN_IF_ERROR(scramble_(std::as_writable_bytes(std::span(keys_.digests))));
  return &keys_;
}

}  // namespace weir::data
