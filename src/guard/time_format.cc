#include "guard/time_format.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <span>

namespace weir {
namespace {

constexpr std::string_view kLetters = "yuMLdDEaHhmsSXxZ";
// Letters that Java leaves unused, for the freedoms of ISO 8601.
constexpr char kAnyFraction = 'f';
constexpr char kAnyOffset = 'o';
constexpr char kDateTimeSeparator = 'T';

constexpr auto kMonths =
    std::to_array<std::string_view>({"January", "February", "March", "April", "May", "June", "July",
                                     "August", "September", "October", "November", "December"});
constexpr auto kWeekdays = std::to_array<std::string_view>(
    {"Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"});
constexpr auto kHalfDays = std::to_array<std::string_view>({"AM", "PM"});

bool Take(std::string_view& text, char c) {
  if (!text.starts_with(c)) return false;
  text.remove_prefix(1);
  return true;
}

int CountDigits(std::string_view text) {
  return static_cast<int>(std::ranges::find_if(text, [](char c) { return c < '0' || c > '9'; }) -
                          text.begin());
}

// Takes up to `most` digits, leaving `reserved` for the next field.
bool TakeNumber(std::string_view& text, int fewest, int most, int reserved, int& value) {
  const int count = std::min(most, CountDigits(text.substr(0, most + reserved)) - reserved);
  if (count < fewest) return false;
  value = 0;
  for (const char digit : text.substr(0, count)) value = value * 10 + (digit - '0');
  text.remove_prefix(count);
  return true;
}

bool TakeName(std::string_view& text, std::span<const std::string_view> names, bool in_full,
              int first, int& value) {
  for (size_t i = 0; i < names.size(); ++i) {
    const std::string_view name = in_full ? names[i] : names[i].substr(0, 3);
    if (!text.starts_with(name)) continue;
    text.remove_prefix(name.size());
    value = first + static_cast<int>(i);
    return true;
  }
  return false;
}

bool TakeFraction(std::string_view& text, int fewest, int most, int& nanos) {
  const size_t before = text.size();
  if (!TakeNumber(text, fewest, most, 0, nanos)) return false;
  for (size_t digits = before - text.size(); digits < 9; ++digits) nanos *= 10;
  return true;
}

// Z, +02, +0200 or +02:00, whichever letter asked: the standard's own example mixes them.
bool TakeOffset(std::string_view& text, std::optional<int32_t>& offset) {
  offset = 0;
  if (Take(text, 'Z')) return true;
  const bool behind = Take(text, '-');
  int hours = 0;
  int minutes = 0;
  if ((!behind && !Take(text, '+')) || !TakeNumber(text, 2, 2, 0, hours)) return false;
  const bool colon = Take(text, ':');
  if (!TakeNumber(text, 2, 2, 0, minutes) && colon) return false;
  offset = (behind ? -60 : 60) * (hours * 60 + minutes);
  return minutes < 60 && hours * 60 + minutes <= 18 * 60;
}

bool IsNumber(char letter, int count) {
  return std::string_view("yudDHhmsS").contains(letter) ||
         ((letter == 'M' || letter == 'L') && count < 3);
}

}  // namespace

struct TimeFormat::Fields {
  static constexpr int kAbsent = -1;

  int year = 1970;
  int month = 1;
  int day = 1;
  int day_of_year = kAbsent;
  int weekday = kAbsent;
  int hour = 0;
  int clock_hour = kAbsent;  // 1 to 12
  int half_day = 0;
  int minute = 0;
  int second = 0;
  int nanos = 0;
  std::optional<int32_t> offset;

  bool Read(const Part& part, std::string_view& text) {
    const auto number = [&](int most, int& value) {
      return TakeNumber(text, part.count, std::max(part.count, most), part.reserved, value);
    };
    switch (part.letter) {
      case 0:
        return Take(text, static_cast<char>(part.count));
      case 'y':
      case 'u':
        if (!number(part.count == 2 ? 2 : 4, year)) return false;
        if (part.count == 2) year += 2000;
        return year <= 9999;
      case 'M':
      case 'L':
        return part.count < 3 ? number(2, month)
                              : TakeName(text, kMonths, part.count > 3, 1, month);
      case 'd':
        return number(2, day);
      case 'D':
        return number(3, day_of_year);
      case 'E':
        return TakeName(text, kWeekdays, part.count > 3, 0, weekday);
      case 'a':
        return TakeName(text, kHalfDays, true, 0, half_day);
      case 'H':
        return number(2, hour) && hour < 24;
      case 'h':
        return number(2, clock_hour) && clock_hour >= 1 && clock_hour <= 12;
      case 'm':
        return number(2, minute) && minute < 60;
      case 's':
        return number(2, second) && second < 60;
      case 'S':
        return TakeFraction(text, part.count, part.count, nanos);
      case kAnyFraction:
        return TakeFraction(text, 1, 9, nanos);
      case kDateTimeSeparator:
        return Take(text, 'T') || Take(text, ' ');
      default:
        return TakeOffset(text, offset);
    }
  }

  std::optional<ClockReading> Resolve() const {
    namespace chrono = std::chrono;
    if (month > 12 || day > 31) return std::nullopt;
    const chrono::year_month_day date = chrono::year(year) / month / day;
    if (!date.ok()) return std::nullopt;
    chrono::sys_days days = date;
    if (day_of_year != kAbsent) {
      if (day_of_year < 1 || day_of_year > (date.year().is_leap() ? 366 : 365)) return std::nullopt;
      days = chrono::sys_days(date.year() / 1 / 1) + chrono::days(day_of_year - 1);
    }
    if (weekday != kAbsent && chrono::weekday(days) != chrono::weekday(weekday))
      return std::nullopt;
    const int64_t hours = clock_hour == kAbsent ? hour : clock_hour % 12 + 12 * half_day;
    const int64_t minutes = (days.time_since_epoch().count() * 24 + hours) * 60 + minute;
    return ClockReading{minutes * 60 + second, nanos, offset};
  }
};

Result<TimeFormat> TimeFormat::Tokenize(std::string_view pattern) {
  TimeFormat format;
  std::vector<Part>& parts = format.parts_;
  bool quoted = false;
  int depth = 0;
  for (size_t i = 0; i < pattern.size() && depth >= 0 && depth < 10; ++i) {
    const char c = pattern[i];
    const bool letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    if (pattern.substr(i, 2) == "''") {
      parts.push_back({0, pattern[i++]});
    } else if (c == '\'') {
      quoted = !quoted;
    } else if (quoted || (!letter && c != '[' && c != ']')) {
      parts.push_back({0, c});
    } else if (letter && i > 0 && pattern[i - 1] == c) {
      ++parts.back().count;
    } else {
      depth += (c == '[' ? 1 : 0) - (c == ']' ? 1 : 0);
      parts.push_back({c, 1});
    }
  }
  if (quoted || depth != 0) return Invalid("the format '{}' has an unmatched ' or [", pattern);
  for (size_t i = parts.size(); i-- > 1;) {
    if (IsNumber(parts[i].letter, parts[i].count)) {
      parts[i - 1].reserved = parts[i].count + parts[i].reserved;
    }
  }
  return format;
}

Result<TimeFormat> TimeFormat::Compile(std::string_view pattern) {
  WEIR_ASSIGN_OR_RETURN(TimeFormat format, Tokenize(pattern));
  for (const Part& part : format.parts_) {
    if (part.letter == 0 || part.letter == '[' || part.letter == ']') continue;
    if (!kLetters.contains(part.letter) || part.count > 9) {
      return Invalid("the format '{}' has '{}'; Weir reads the letters {}, as in yyyy-MM-dd",
                     pattern, std::string(part.count, part.letter), kLetters);
    }
  }
  return format;
}

TimeFormat TimeFormat::Iso(LogicalType type) {
  const std::string date = "uuuu-MM-dd";
  const std::string time = Format("HH:mm[:ss[.{}]][{}]", kAnyFraction, kAnyOffset);
  if (type == LogicalType::kDate) return *Tokenize(date);
  return *Tokenize(type == LogicalType::kTime ? time : date + kDateTimeSeparator + time);
}

bool TimeFormat::ReadSection(size_t& index, std::string_view& text, Fields& fields) const {
  bool matches = true;
  while (index < parts_.size()) {
    const Part& part = parts_[index++];
    if (part.letter == ']') break;
    if (part.letter != '[') {
      matches = matches && fields.Read(part, text);
      continue;
    }
    std::string_view rest = text;
    Fields more = fields;
    if (ReadSection(index, rest, more)) {
      text = rest;
      fields = more;
    }
  }
  return matches;
}

std::optional<ClockReading> TimeFormat::Parse(std::string_view text) const {
  Fields fields;
  size_t index = 0;
  if (!ReadSection(index, text, fields) || !text.empty()) return std::nullopt;
  return fields.Resolve();
}

}  // namespace weir
