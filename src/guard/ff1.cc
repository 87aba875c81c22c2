// The path for halves that fit 64 bits, which is up to 38 digits or 20 letters and digits.
//
// A round's input then differs from the last round's only in the final block of Q, so the CBC-MAC
// of all before it is computed once, and a round is one AES block for each row. The blocks of many
// rows go through AES in one call.
#include "guard/ff1.h"

#include <bit>
#include <cstring>
#include <map>
#include <optional>
#include <vector>

#include "guard/ff1_blocks.h"

namespace weir {
namespace {

using ff1::Block;
using ff1::kBlockSize;
using Uint128 = unsigned __int128;

static_assert(std::endian::native == std::endian::little);

// Rows in flight: their blocks and halves stay in the first-level cache.
constexpr size_t kLanes = 512;

// Remainders without a division: Möller and Granlund, "Improved division by invariant integers".
class Modulus {
 public:
  explicit Modulus(uint64_t value)
      : value_(value),
        shift_(std::countl_zero(value)),
        divisor_(value << shift_),
        reciprocal_(static_cast<uint64_t>(~Uint128{0} / divisor_)) {}

  uint64_t Reduce(uint64_t high, uint64_t low) const {
    if (high >= value_) high %= value_;
    const uint64_t top = high << shift_ | low >> 1 >> (63 - shift_);
    const uint64_t bottom = low << shift_;
    const Uint128 quotient = Uint128{reciprocal_} * top + (Uint128{top} << 64 | bottom);
    uint64_t rest = bottom - (static_cast<uint64_t>(quotient >> 64) + 1) * divisor_;
    rest += Mask(rest > static_cast<uint64_t>(quotient)) & divisor_;
    rest -= Mask(rest >= divisor_) & divisor_;
    return rest >> shift_;
  }

  uint64_t Subtract(uint64_t a, uint64_t b) const { return a - b + (Mask(a < b) & value_); }
  uint64_t Add(uint64_t a, uint64_t b) const { return Subtract(a, value_ - b); }

 private:
  // The conditions are coin tosses, which a branch would mispredict.
  static uint64_t Mask(bool condition) { return -static_cast<uint64_t>(condition); }

  uint64_t value_;
  int shift_;
  uint64_t divisor_;
  uint64_t reciprocal_;
};

// What follows from the lengths of a row and of its tweak.
struct Layout {
  std::array<Modulus, 2> moduli;  // radix^u and radix^v
  size_t b;
  size_t leading_blocks;  // of Q, before its last
  Block mac_of_p;
};

// A block as two big-endian words.
uint64_t Load(const Block& block, size_t word) {
  uint64_t value = 0;
  std::memcpy(&value, &block[word * sizeof value], sizeof value);
  return std::byteswap(value);
}

void Store(Block& block, size_t word, uint64_t value) {
  value = std::byteswap(value);
  std::memcpy(&block[word * sizeof value], &value, sizeof value);
}

std::optional<uint64_t> Power(uint64_t radix, size_t exponent) {
  uint64_t power = 1;
  for (size_t i = 0; i < exponent; ++i) {
    if (__builtin_mul_overflow(power, radix, &power)) return std::nullopt;
  }
  return power;
}

uint64_t ToNumber(std::span<const uint16_t> numerals, uint32_t radix) {
  uint64_t number = 0;
  for (const uint16_t numeral : numerals) number = number * radix + numeral;
  return number;
}

void ToNumerals(uint64_t number, uint32_t radix, std::span<uint16_t> numerals) {
  const auto expand = [&](auto base) {
    for (size_t i = numerals.size(); i-- > 0; number /= base) numerals[i] = number % base;
  };
  // Dividing by a constant compiles to a multiplication.
  if (radix == 10) return expand(std::integral_constant<uint64_t, 10>());
  if (radix == 62) return expand(std::integral_constant<uint64_t, 62>());
  expand(radix);
}

}  // namespace

class Ff1::Engine {
 public:
  Engine(openssl::Cipher ecb, uint32_t radix) : ecb_(std::move(ecb)), radix_(radix) {}

  Status Run(CipherDirection direction, std::span<const Ff1Row> rows) {
    lanes_.clear();
    const Layout* shape = nullptr;
    Lengths shape_lengths;
    for (const Ff1Row& row : rows) {
      if (const Lengths lengths(row.numerals.size(), row.tweak.size()); lengths != shape_lengths) {
        WEIR_ASSIGN_OR_RETURN(shape, FindShape(lengths));
        shape_lengths = lengths;
      }
      if (shape == nullptr) {
        WEIR_RETURN_IF_ERROR(ff1::RunWide(ecb_.get(), radix_, direction, row));
        continue;
      }
      const size_t u = row.numerals.size() / 2;
      lanes_.push_back(
          {shape->mac_of_p,
           {ToNumber(row.numerals.first(u), radix_), ToNumber(row.numerals.subspan(u), radix_)},
           shape,
           &row});
      if (lanes_.size() == kLanes) WEIR_RETURN_IF_ERROR(RunLanes(direction));
    }
    return RunLanes(direction);
  }

 private:
  using Lengths = std::pair<size_t, size_t>;

  // The halves never swap: even rounds change the first, and odd rounds the second.
  struct Lane {
    Block prefix;  // the MAC so far, and in the end that XOR the tweak's part of the last block
    std::array<uint64_t, 2> halves;
    const Layout* shape;
    const Ff1Row* row;
  };

  // Null if the halves do not fit.
  Result<const Layout*> FindShape(Lengths lengths) {
    if (const auto found = shapes_.find(lengths); found != shapes_.end()) return &found->second;
    const auto [n, t] = lengths;
    const std::optional<uint64_t> larger = Power(radix_, n - n / 2);
    if (!larger) return nullptr;
    const size_t b = (std::bit_width(*larger - 1) + 7) / 8;
    Layout shape{.moduli = {Modulus(*Power(radix_, n / 2)), Modulus(*larger)},
                 .b = b,
                 .leading_blocks = (t + b) / kBlockSize,
                 .mac_of_p = ff1::MakeP(radix_, n, t)};
    WEIR_RETURN_IF_ERROR(ff1::Encrypt(ecb_.get(), {&shape.mac_of_p, 1}));
    return &shapes_.emplace(lengths, shape).first->second;
  }

  Status RunLanes(CipherDirection direction) {
    if (lanes_.empty()) return {};
    WEIR_RETURN_IF_ERROR(AbsorbTweaks());
    for (int i = 0; i < ff1::kRounds; ++i) {
      const int round = direction == CipherDirection::kEncrypt ? i : ff1::kRounds - 1 - i;
      WEIR_RETURN_IF_ERROR(RunRound(direction, round));
    }
    for (const Lane& lane : lanes_) {
      const std::span<uint16_t> numerals = lane.row->numerals;
      ToNumerals(lane.halves[0], radix_, numerals.first(numerals.size() / 2));
      ToNumerals(lane.halves[1], radix_, numerals.subspan(numerals.size() / 2));
    }
    lanes_.clear();
    return {};
  }

  Status AbsorbTweaks() {
    for (size_t index = 0;; ++index) {
      size_t count = 0;
      for (Lane& lane : lanes_) {
        const std::string_view tweak = lane.row->tweak;
        ff1::XorInto(lane.prefix, tweak.substr(std::min(tweak.size(), index * kBlockSize)));
        if (index < lane.shape->leading_blocks) blocks_[count++] = lane.prefix;
      }
      if (count == 0) return {};
      WEIR_RETURN_IF_ERROR(ff1::Encrypt(ecb_.get(), {blocks_.data(), count}));
      count = 0;
      for (Lane& lane : lanes_) {
        if (index < lane.shape->leading_blocks) lane.prefix = blocks_[count++];
      }
    }
  }

  Status RunRound(CipherDirection direction, int round) {
    const size_t changed = round % 2;
    const std::span<Lane> lanes = lanes_;
    for (size_t i = 0; i < lanes.size(); ++i) {
      const Lane& lane = lanes[i];
      // Q ends in the round's number and then b bytes of the other half.
      const size_t bits = 8 * lane.shape->b;
      const uint64_t high = bits == 64 ? round : 0;
      const uint64_t low = lane.halves[1 - changed] | uint64_t(round) << (bits - 1) << 1;
      Store(blocks_[i], 0, Load(lane.prefix, 0) ^ high);
      Store(blocks_[i], 1, Load(lane.prefix, 1) ^ low);
    }
    WEIR_RETURN_IF_ERROR(ff1::Encrypt(ecb_.get(), {blocks_.data(), lanes.size()}));
    for (size_t i = 0; i < lanes.size(); ++i) {
      Lane& lane = lanes[i];
      const uint64_t first = Load(blocks_[i], 0);
      const Modulus& modulus = lane.shape->moduli[changed];
      // y is the block's first d bytes: 8 if b is up to 4, or else 12.
      const uint64_t y = lane.shape->b <= 4
                             ? modulus.Reduce(0, first)
                             : modulus.Reduce(first >> 32, first << 32 | Load(blocks_[i], 1) >> 32);
      uint64_t& half = lane.halves[changed];
      half =
          direction == CipherDirection::kEncrypt ? modulus.Add(half, y) : modulus.Subtract(half, y);
    }
    return {};
  }

  openssl::Cipher ecb_;
  uint32_t radix_;
  std::map<Lengths, Layout> shapes_;
  std::vector<Lane> lanes_;
  std::array<Block, kLanes> blocks_{};
};

Result<Ff1> Ff1::Make(const Key& key, uint32_t radix) {
  WEIR_ASSIGN_OR_RETURN(openssl::Cipher ecb, openssl::OpenAes("ECB", key, "ff1"));
  return Ff1(std::make_unique<Engine>(std::move(ecb), radix));
}

Ff1::Ff1(std::unique_ptr<Engine> engine) : engine_(std::move(engine)) {}
Ff1::Ff1(Ff1&&) noexcept = default;
Ff1::~Ff1() = default;

Status Ff1::Run(CipherDirection direction, std::span<const Ff1Row> rows) {
  return engine_->Run(direction, rows);
}

}  // namespace weir
