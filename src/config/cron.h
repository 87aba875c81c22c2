// Schedules as cron writes them, in UTC.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.h"

namespace weir {

class Cron {
 public:
  // Five fields from the minute on, or six from the second on; or @hourly, @daily and the like.
  // Fails on a schedule that never comes, such as the 30th of February.
  static Result<Cron> Parse(std::string_view text);

  const std::string& text() const { return text_; }
  // The first time after `seconds`; both count from 1970.
  int64_t Next(int64_t seconds) const;

  bool operator==(const Cron&) const = default;

 private:
  enum Part { kSecond, kMinute, kHour, kDay, kMonth, kWeekday, kParts };

  bool HasDay(int64_t day) const;
  std::optional<int64_t> Search(int64_t seconds) const;

  std::string text_;
  std::array<std::bitset<60>, kParts> allowed_;
  bool either_day_ = false;  // as in cron, two restricted day fields are alternatives
};

}  // namespace weir
