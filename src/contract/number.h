#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace weir {

using Int128 = __int128;

// A value in whole units of a column: the nearest at or below it, and whether that is the value.
struct Units {
  Int128 floor = 0;
  bool exact = true;
};

// A decimal of any size. Contracts compare these, so that no bound is rounded through a double.
class Number {
 public:
  Number() = default;
  explicit Number(int64_t value);

  // As JSON writes numbers, but also with a plus sign, leading zeros or a bare point.
  static std::optional<Number> Parse(std::string_view text);

  // In units of 10^-scale. Beyond 38 digits, an inexact value beyond every column's range.
  Units Scaled(int scale) const;
  // The nearest of 32 or 64 bits.
  double ToReal(int bits) const;

  // The number is digits() * 10^exponent(). Zero has no digits.
  const std::string& digits() const { return digits_; }
  int64_t exponent() const { return exponent_; }

  Number operator*(const Number& other) const;
  std::strong_ordering operator<=>(const Number& other) const;
  bool operator==(const Number& other) const = default;

 private:
  Number(bool negative, std::string_view digits, int64_t exponent);

  bool negative_ = false;
  std::string digits_;  // without a zero at either end
  int64_t exponent_ = 0;
};

}  // namespace weir
