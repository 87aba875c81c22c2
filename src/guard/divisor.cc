#include "guard/divisor.h"

#include <array>
#include <charconv>
#include <cmath>
#include <limits>

namespace weir {

Result<Divisor> Divisor::Make(const Number& step) {
  const Units digits = Number::Parse(step.digits())->Scaled(0);
  if (!digits.exact) return Invalid("its step has more than 38 digits");
  Divisor divisor;
  divisor.cofactor_ = digits.floor;
  divisor.twos_ = divisor.fives_ = step.exponent();
  for (; divisor.cofactor_ % 2 == 0; divisor.cofactor_ /= 2) ++divisor.twos_;
  for (; divisor.cofactor_ % 5 == 0; divisor.cofactor_ /= 5) ++divisor.fives_;
  return divisor;
}

Int128 Divisor::InUnits(int64_t scale) const {
  // Beyond every column's range, so that only 0 is a multiple.
  constexpr Int128 kHuge = std::numeric_limits<Int128>::max();
  Int128 units = cofactor_;
  for (const auto& [prime, power] : {std::pair(2, twos_), std::pair(5, fives_)}) {
    for (int64_t i = 0; i < power + scale; ++i) {
      if (__builtin_mul_overflow(units, prime, &units)) return kHuge;
    }
  }
  return units;
}

bool Divisor::Divides(double value, int bits) const {
  if (!std::isfinite(value)) return false;
  std::array<char, 32> text{};
  const auto print = [&](auto real) {
    return std::to_chars(text.begin(), text.end(), real, std::chars_format::scientific).ptr;
  };
  const char* end = bits == 32 ? print(static_cast<float>(value)) : print(value);
  // As in -1.25e+02.
  int64_t digits = 0;
  int64_t decimals = -1;
  const char* next = text.data();
  for (; *next != 'e'; ++next) {
    if (*next == '-' || *next == '.') continue;
    digits = digits * 10 + (*next - '0');
    ++decimals;
  }
  int64_t exponent = 0;
  std::from_chars(next + (next[1] == '+' ? 2 : 1), end, exponent);
  return digits % InUnits(decimals - exponent) == 0;
}

}  // namespace weir
