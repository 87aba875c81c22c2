// The scalars of schema/values.h.
#include <algorithm>
#include <chrono>
#include <utility>

#include "schema/values.h"

namespace weir {
namespace {

using Wide = __int128;

constexpr int64_t kSecondsPerDay = 86'400;
constexpr size_t kMaxDigits = 38;

int FractionDigits(const Type& type) {
  if (type.Is<DateType>()) return 0;
  const auto* time = type.As<TimeType>();
  return weir::FractionDigits(time != nullptr ? time->unit : type.As<TimestampType>()->unit);
}

int64_t PowerOfTen(int exponent) { return exponent == 0 ? 1 : 10 * PowerOfTen(exponent - 1); }

std::optional<std::string> DateText(int64_t days) {
  constexpr int64_t kFirstDay = -719'528;  // 0000-01-01
  constexpr int64_t kLastDay = 2'932'896;  // 9999-12-31
  if (days < kFirstDay || days > kLastDay) return std::nullopt;
  const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(days))};
  return Format("{:04}-{:02}-{:02}", static_cast<int>(date.year()),
                static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
}

std::string ClockText(int64_t units, int digits) {
  const int64_t seconds = units / PowerOfTen(digits);
  const int64_t fraction = units % PowerOfTen(digits);
  return Format("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60) +
         (fraction == 0 ? "" : Format(".{:0{}}", fraction, digits));
}

// "-12.5" times 10^scale, if that is whole.
std::optional<Wide> Scaled(std::string_view text, size_t scale) {
  const bool negative = text.starts_with('-');
  text.remove_prefix(negative ? 1 : 0);
  const size_t point = std::min(text.find('.'), text.size());
  std::string fraction(text.substr(std::min(point + 1, text.size())));
  if (point == 0 || scale > kMaxDigits ||
      fraction.find_first_not_of('0', scale) != std::string::npos) {
    return std::nullopt;
  }
  fraction.resize(scale, '0');
  std::string digits = std::string(text.substr(0, point)) + fraction;
  digits.erase(0, digits.find_first_not_of('0'));
  if (digits.size() > kMaxDigits || digits.find_first_not_of("0123456789") != std::string::npos) {
    return std::nullopt;
  }
  Wide value = 0;
  for (char digit : digits) value = value * 10 + (digit - '0');
  return negative ? -value : value;
}

std::optional<Wide> Days(std::string_view text) {
  if (text.size() != 10 || text[4] != '-' || text[7] != '-') return std::nullopt;
  const auto part = [text](size_t from, size_t size) {
    return static_cast<int>(Scaled(text.substr(from, size), 0).value_or(0));
  };
  const auto date = std::chrono::year(part(0, 4)) / part(5, 2) / part(8, 2);
  if (!date.ok()) return std::nullopt;
  return std::chrono::sys_days(date).time_since_epoch().count();
}

std::optional<Wide> ClockUnits(std::string_view text, int digits) {
  if (text.size() < 8 || text.size() > 18 || text[2] != ':' || text[5] != ':') return std::nullopt;
  const auto hours = Scaled(text.substr(0, 2), digits);
  const auto minutes = Scaled(text.substr(3, 2), digits);
  const auto seconds = Scaled(text.substr(6), digits);
  if (!hours || !minutes || !seconds) return std::nullopt;
  return *hours * 3600 + *minutes * 60 + *seconds;
}

std::optional<Wide> TimestampUnits(std::string_view text, int digits) {
  if (text.ends_with("+00:00")) text.remove_suffix(6);
  if (text.ends_with('Z')) text.remove_suffix(1);
  if (text.size() < 11) return std::nullopt;
  const auto days = Days(text.substr(0, 10));
  const auto clock = ClockUnits(text.substr(11), digits);
  if (!days || !clock) return std::nullopt;
  return *days * kSecondsPerDay * PowerOfTen(digits) + *clock;
}

}  // namespace

bool IsTemporal(const Type& type) {
  return type.Is<DateType>() || type.Is<TimeType>() || type.Is<TimestampType>();
}

std::optional<std::string> TemporalText(const Type& type, int64_t count) {
  if (type.Is<DateType>()) return DateText(count);
  const int digits = FractionDigits(type);
  const int64_t per_day = kSecondsPerDay * PowerOfTen(digits);
  const int64_t days = count / per_day - (count % per_day < 0 ? 1 : 0);
  const std::string clock = ClockText((count % per_day + per_day) % per_day, digits);
  if (type.Is<TimeType>()) return days == 0 ? std::optional(clock) : std::nullopt;
  const auto date = DateText(days);
  if (!date) return std::nullopt;
  return *date + "T" + clock + (type.As<TimestampType>()->is_instant ? "+00:00" : "");
}

std::optional<int64_t> TemporalCount(const Type& type, std::string_view text) {
  const auto count = type.Is<DateType>()   ? Days(text)
                     : type.Is<TimeType>() ? ClockUnits(text, FractionDigits(type))
                                           : TimestampUnits(text, FractionDigits(type));
  if (!count || *count != static_cast<int64_t>(*count)) return std::nullopt;
  return static_cast<int64_t>(*count);
}

std::optional<std::string> DecimalText(std::string_view bytes, int scale) {
  if (std::cmp_greater(scale, kMaxDigits)) return std::nullopt;
  const bool negative = !bytes.empty() && (bytes[0] & 0x80) != 0;
  Wide value = negative ? -1 : 0;
  for (char byte : bytes) {
    if (__builtin_mul_overflow(value, 256, &value)) return std::nullopt;
    value += static_cast<unsigned char>(byte);
  }
  std::string text;
  for (int place = 0; value != 0 || place <= scale; ++place, value /= 10) {
    if (place == scale && scale > 0) text += '.';
    text += static_cast<char>('0' + std::abs(static_cast<int>(value % 10)));
  }
  if (negative) text += '-';
  std::ranges::reverse(text);
  return text;
}

std::optional<std::string> DecimalBytes(std::string_view text, int scale,
                                        std::optional<size_t> size) {
  const auto unscaled = Scaled(text, scale);
  if (!unscaled) return std::nullopt;
  std::string bytes;
  for (Wide rest = *unscaled;; rest >>= 8) {
    bytes.insert(bytes.begin(), static_cast<char>(rest & 0xff));
    if (rest >= -128 && rest <= 127) break;
  }
  if (size && *size < bytes.size()) return std::nullopt;
  bytes.insert(0, size.value_or(bytes.size()) - bytes.size(), *unscaled < 0 ? '\xff' : '\0');
  return bytes;
}

}  // namespace weir
