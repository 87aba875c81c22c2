// A half is below 10^8, so all arithmetic is in 32 bits, and every row's block is the same but for
// its last four bytes. The loops are plain, and are compiled once for each VectorPath.
#include "guard/ff1_digits.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "guard/ff1_blocks.h"

namespace weir {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr size_t kRows = 256;
constexpr size_t kWords = 4;  // of a block
constexpr size_t kHalfDigits = 8;
constexpr uint64_t kZeros = 0x3030303030303030;

using Halves = std::array<uint32_t, kRows>;
using Words = std::array<uint32_t, kWords>;

// A 64-bit number modulo `value`, by Shoup's multiplication of each 32-bit half.
struct NarrowModulus {
  explicit NarrowModulus(uint32_t modulus)
      : value(modulus),
        carry((uint64_t{1} << 32) % modulus),
        high_factor((uint64_t{carry} << 32) / modulus),
        low_factor((uint64_t{1} << 32) / modulus) {}

  [[gnu::always_inline]] uint32_t Reduce(uint32_t high, uint32_t low) const {
    const auto top = [](uint32_t a, uint32_t b) -> uint32_t { return uint64_t{a} * b >> 32; };
    // Each part is below twice the modulus.
    const uint32_t sum =
        (high * carry) + low - ((top(high, high_factor) + top(low, low_factor)) * value);
    return Fold(std::min(sum, sum - (2 * value)));
  }
  // For a number below twice the modulus.
  [[gnu::always_inline]] uint32_t Fold(uint32_t number) const {
    return std::min(number, number - value);
  }

  uint32_t value;
  uint32_t carry;  // 2^32 modulo `value`
  uint32_t high_factor;
  uint32_t low_factor;
};

// Eight characters in a word, the first in its lowest byte, to their number and back.
[[gnu::always_inline]] inline uint32_t ParseDigits(uint64_t word) {
  word &= 0x0f0f0f0f0f0f0f0f;
  word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ff;
  word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffff;
  return static_cast<uint32_t>((word * 10'000) + (word >> 32));
}

[[gnu::always_inline]] inline uint64_t SpellDigits(uint32_t number) {
  const uint64_t fours = (number / 10'000) | uint64_t{number % 10'000} << 32;
  const uint64_t hundreds = (fours * 10'486 >> 20) & 0x0000007f0000007f;
  const uint64_t twos = hundreds | (fours - hundreds * 100) << 16;
  const uint64_t tens = (twos * 103 >> 10) & 0x000f000f000f000f;
  return tens | (twos - tens * 10) << 8 | kZeros;
}

// Up to kRows values on their way through the rounds.
struct Flight {
  EVP_CIPHER_CTX* ecb = nullptr;
  size_t length = 0;
  std::array<Words, ff1::kRounds> blocks_of_zero{};  // each round's block, were the half 0
  alignas(64) std::array<Halves, 2> halves{};
  alignas(64) std::array<uint32_t, kRows * kWords> blocks{};
  // With room to read and write whole words at both ends.
  alignas(64) std::array<char, (kRows + 2) * Ff1Digits::kLongest> text{};
};

[[gnu::always_inline]] inline Status RunFlight(Flight& flight, CipherDirection direction,
                                               size_t count) {
  const size_t length = flight.length;
  const std::array<size_t, 2> digits = {length / 2, length - (length / 2)};
  const std::array<size_t, 2> ends = {digits[0], length};
  char* const text = flight.text.data() + Ff1Digits::kLongest;
  uint32_t* __restrict const blocks = flight.blocks.data();
  std::array<uint32_t, 2> sizes = {1, 1};
  for (size_t side = 0; side < 2; ++side) {
    for (size_t i = 0; i < digits[side]; ++i) sizes[side] *= 10;
    const uint64_t own = ~uint64_t{0} << 8 * (kHalfDigits - digits[side]);
    uint32_t* __restrict const half = flight.halves[side].data();
    for (size_t row = 0; row < count; ++row) {
      uint64_t word = 0;
      std::memcpy(&word, text + (row * length) + ends[side] - kHalfDigits, sizeof word);
      half[row] = ParseDigits(word & own);
    }
  }

  const bool encrypts = direction == CipherDirection::kEncrypt;
  const std::array moduli = {NarrowModulus(sizes[0]), NarrowModulus(sizes[1])};
  for (int i = 0; i < ff1::kRounds; ++i) {
    const int round = encrypts ? i : ff1::kRounds - 1 - i;
    const uint32_t* __restrict const other = flight.halves[1 - (round % 2)].data();
    const Words block = flight.blocks_of_zero[round];
    for (size_t row = 0; row < count; ++row) {
      for (size_t word = 0; word < kWords - 1; ++word) blocks[(row * kWords) + word] = block[word];
      blocks[(row * kWords) + kWords - 1] = block.back() ^ std::byteswap(other[row]);
    }
    WEIR_RETURN_IF_ERROR(ff1::Encrypt(flight.ecb, {reinterpret_cast<ff1::Block*>(blocks), count}));
    uint32_t* __restrict const changed = flight.halves[round % 2].data();
    const NarrowModulus modulus = moduli[round % 2];
    for (size_t row = 0; row < count; ++row) {
      const uint32_t y = modulus.Reduce(std::byteswap(blocks[row * kWords]),
                                        std::byteswap(blocks[(row * kWords) + 1]));
      changed[row] = modulus.Fold(changed[row] + (encrypts ? y : modulus.value - y));
    }
  }

  std::array<std::array<uint64_t, kRows>, 2> spelt;  // NOLINT(*-member-init): `count` are set
  for (size_t side = 0; side < 2; ++side) {
    for (size_t row = 0; row < count; ++row) {
      spelt[side][row] = SpellDigits(flight.halves[side][row]) >> 8 * (kHalfDigits - digits[side]);
    }
  }
  // What a word writes beyond its half, the next one overwrites.
  for (size_t row = 0; row < count; ++row) {
    std::memcpy(text + (row * length), &spelt[0][row], kHalfDigits);
    std::memcpy(text + (row * length) + ends[0], &spelt[1][row], kHalfDigits);
  }
  return {};
}

using FlightRunner = Status (*)(Flight&, CipherDirection, size_t);

Status RunPortably(Flight& flight, CipherDirection direction, size_t count) {
  return RunFlight(flight, direction, count);
}

#ifdef __x86_64__
[[gnu::target("avx2")]] Status RunWithAvx2(Flight& flight, CipherDirection direction,
                                           size_t count) {
  return RunFlight(flight, direction, count);
}

[[gnu::target("avx512f,avx512bw,avx512dq,avx512vl")]] Status RunWithAvx512(
    Flight& flight, CipherDirection direction, size_t count) {
  return RunFlight(flight, direction, count);
}

constexpr std::array<FlightRunner, 3> kRunners = {RunPortably, RunWithAvx2, RunWithAvx512};
#else
constexpr std::array<FlightRunner, 1> kRunners = {RunPortably};
#endif

}  // namespace

std::vector<VectorPath> AvailableVectorPaths() {
  std::vector<VectorPath> paths = {VectorPath::kPortable};
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) paths.push_back(VectorPath::kAvx2);
  if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512vl")) {
    paths.push_back(VectorPath::kAvx512);
  }
#endif
  return paths;
}

bool AreAllDigits(const ColumnView& values, size_t length) {
  // Without an early exit, so that they are vectorized.
  const auto wanted = static_cast<int32_t>(length);
  int32_t misfit = 0;
  for (size_t i = 0; i < values.size; ++i) {
    misfit |= (values.offsets[i + 1] - values.offsets[i]) ^ (values.is_null(i) ? 0 : wanted);
  }
  if (misfit != 0) return false;
  uint8_t highest = 0;
  const int32_t start = values.offsets.front();
  for (const char c : values.bytes.substr(start, values.offsets[values.size] - start)) {
    highest = std::max(highest, static_cast<uint8_t>(c - '0'));
  }
  return highest <= 9;
}

class Ff1Digits::Engine {
 public:
  Engine(openssl::Cipher ecb, std::string_view tweak, FlightRunner runner)
      : ecb_(std::move(ecb)), tweak_(tweak), runner_(runner), flight_{.ecb = ecb_.get()} {}

  Status Run(CipherDirection direction, size_t length, std::span<char> text) {
    if (length != flight_.length) WEIR_RETURN_IF_ERROR(Prepare(length));
    for (size_t start = 0; start < text.size(); start += kRows * length) {
      const std::span<char> part =
          text.subspan(start, std::min(kRows * length, text.size() - start));
      std::ranges::copy(part, flight_.text.begin() + kLongest);
      WEIR_RETURN_IF_ERROR(runner_(flight_, direction, part.size() / length));
      std::copy_n(flight_.text.begin() + kLongest, part.size(), part.begin());
    }
    return {};
  }

 private:
  Status Prepare(size_t length) {
    uint32_t largest = 0;
    for (size_t i = 0; i < length - (length / 2); ++i) largest = (largest * 10) + 9;
    const size_t b = (std::bit_width(largest) + 7) / 8;
    // The CBC-MAC of P, and of Q up to its last block, which may hold the tweak's end.
    ff1::Block mac = ff1::MakeP(10, length, tweak_.size());
    for (size_t start = 0; start <= tweak_.size() + b; start += ff1::kBlockSize) {
      WEIR_RETURN_IF_ERROR(ff1::Encrypt(ecb_.get(), {&mac, 1}));
      ff1::XorInto(mac, std::string_view(tweak_).substr(std::min(start, tweak_.size())));
    }
    for (int round = 0; round < ff1::kRounds; ++round) {
      ff1::Block block = mac;
      block[ff1::kBlockSize - 1 - b] ^= round;
      flight_.blocks_of_zero[round] = std::bit_cast<Words>(block);
    }
    flight_.length = length;
    return {};
  }

  openssl::Cipher ecb_;
  std::string tweak_;
  FlightRunner runner_;
  Flight flight_;
};

Result<Ff1Digits> Ff1Digits::Make(const Key& key, std::string_view tweak, VectorPath path) {
  if (!std::ranges::contains(AvailableVectorPaths(), path)) {
    return Fail(ErrorKind::kUnsupported, "this processor lacks those instructions");
  }
  WEIR_ASSIGN_OR_RETURN(openssl::Cipher ecb, openssl::OpenAes("ECB", key, "ff1"));
  return Ff1Digits(
      std::make_unique<Engine>(std::move(ecb), tweak, kRunners[static_cast<size_t>(path)]));
}

Ff1Digits::Ff1Digits(std::unique_ptr<Engine> engine) : engine_(std::move(engine)) {}
Ff1Digits::Ff1Digits(Ff1Digits&&) noexcept = default;
Ff1Digits::~Ff1Digits() = default;

Status Ff1Digits::Run(CipherDirection direction, size_t length, std::span<char> text) {
  return engine_->Run(direction, length, text);
}

}  // namespace weir
