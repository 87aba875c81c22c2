#pragma once

#include <chrono>
#include <optional>
#include <string_view>

#include "base/result.h"
#include "contract/plan.h"
#include "guard/time_format.h"

namespace weir {

// Whether the column holds dates, timestamps or times, as such or as text.
bool IsTemporal(const PlannedColumn& column);

// Puts a temporal column's values and a contract's literals on one scale: the column's own unit,
// or nanoseconds if it is text.
class Timeline {
 public:
  static Result<Timeline> Make(const PlannedColumn& column);

  // In the contract's `format`, or else ISO 8601.
  Result<Units> ReadLiteral(std::string_view text) const;
  // One value of a text column; nothing if it is not in the format.
  std::optional<Int128> ReadValue(std::string_view text) const;
  // A reading in the column's units.
  Units Place(const ClockReading& reading) const;

 private:
  Int128 ToNanos(const ClockReading& reading) const;

  LogicalType type_ = LogicalType::kTimestamp;
  std::optional<TimeFormat> format_;
  std::optional<bool> needs_offset_;
  const std::chrono::time_zone* zone_ = nullptr;  // of readings without an offset; null for UTC
  bool is_instant_ = false;                       // or else a reading of the zone's clock
  int64_t nanos_per_unit_ = 1;
};

}  // namespace weir
