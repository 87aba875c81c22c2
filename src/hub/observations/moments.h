// Times as reports spell them. Inside they are milliseconds since 1970, or whole days in UTC.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/json.h"

namespace weir::hub {

inline constexpr int64_t kMillisInDay = 86'400'000;

// RFC 3339, from 1970 on. Without an offset it is in UTC.
std::optional<int64_t> ParseMoment(const std::string& text);
// An error names `key`.
Result<int64_t> ReadMoment(const Json& object, std::string_view key);

// "2026-03-01T08:30:00.250Z"
std::string MomentText(int64_t millis);
// "2026-03-01"
std::string DayText(int64_t day);

}  // namespace weir::hub
