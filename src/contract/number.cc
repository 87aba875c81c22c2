#include "contract/number.h"

#include <charconv>
#include <cstdlib>
#include <vector>

#include "base/result.h"

namespace weir {
namespace {

constexpr int64_t kWidestDecimal = 38;

bool TakeMinus(std::string_view& text) {
  const bool minus = text.starts_with('-');
  if (minus || text.starts_with('+')) text.remove_prefix(1);
  return minus;
}

bool IsDigits(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

}  // namespace

Number::Number(int64_t value) : Number(*Parse(std::to_string(value))) {}

Number::Number(bool negative, std::string_view digits, int64_t exponent) {
  while (digits.starts_with('0')) digits.remove_prefix(1);
  if (digits.empty()) return;
  for (; digits.ends_with('0'); ++exponent) digits.remove_suffix(1);
  negative_ = negative;
  digits_ = digits;
  exponent_ = exponent;
}

std::optional<Number> Number::Parse(std::string_view text) {
  const bool negative = TakeMinus(text);
  int64_t exponent = 0;
  if (const size_t e = text.find_first_of("eE"); e != std::string_view::npos) {
    std::string_view power = text.substr(e + 1);
    const bool minus = TakeMinus(power);
    if (!IsDigits(power) || power.size() > 9) return std::nullopt;
    std::from_chars(power.begin(), power.end(), exponent);
    if (minus) exponent = -exponent;
    text = text.substr(0, e);
  }
  std::string digits(text);
  if (const size_t point = digits.find('.'); point != std::string::npos) {
    digits.erase(point, 1);
    exponent -= static_cast<int64_t>(digits.size() - point);
  }
  if (!IsDigits(digits)) return std::nullopt;
  return Number(negative, digits, exponent);
}

Units Number::Scaled(int scale) const {
  if (digits_.empty()) return {};
  const int64_t size = std::ssize(digits_);
  const int64_t whole_digits = size + exponent_ + scale;
  Units units{.exact = whole_digits >= size && whole_digits <= kWidestDecimal};
  if (whole_digits > kWidestDecimal) {
    units.floor = Int128{5} << 124;  // a little over 10^38
  } else {
    for (int64_t i = 0; i < whole_digits; ++i) {
      units.floor = units.floor * 10 + (i < size ? digits_[i] - '0' : 0);
    }
  }
  if (negative_) units.floor = -units.floor - (units.exact ? 0 : 1);
  return units;
}

double Number::ToReal(int bits) const {
  // No decimal point, so the locale does not matter.
  const std::string text = Format("{}0{}e{}", negative_ ? "-" : "", digits_, exponent_);
  return bits == 32 ? std::strtof(text.c_str(), nullptr) : std::strtod(text.c_str(), nullptr);
}

Number Number::operator*(const Number& other) const {
  std::vector<int64_t> columns(digits_.size() + other.digits_.size());
  for (size_t i = 0; i < digits_.size(); ++i) {
    for (size_t j = 0; j < other.digits_.size(); ++j) {
      columns[i + j + 1] += int64_t{digits_[i] - '0'} * (other.digits_[j] - '0');
    }
  }
  std::string product(columns.size(), '0');
  int64_t carry = 0;
  for (size_t i = columns.size(); i-- > 0; carry /= 10) {
    carry += columns[i];
    product[i] = static_cast<char>('0' + carry % 10);
  }
  return {negative_ != other.negative_, product, exponent_ + other.exponent_};
}

std::strong_ordering Number::operator<=>(const Number& other) const {
  if (negative_ != other.negative_) return other.negative_ <=> negative_;
  const auto magnitude = [](const Number& n) {
    return std::tuple(!n.digits_.empty(), std::ssize(n.digits_) + n.exponent_,
                      std::string_view(n.digits_));
  };
  return negative_ ? magnitude(other) <=> magnitude(*this) : magnitude(*this) <=> magnitude(other);
}

}  // namespace weir
