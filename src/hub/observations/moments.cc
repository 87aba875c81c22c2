#include "hub/observations/moments.h"

#include <algorithm>
#include <ctime>

#include "base/text.h"
#include "store/metadata.h"

namespace weir::hub {

std::optional<int64_t> ParseMoment(const std::string& text) {
  const std::string upper = ToUpper(text);
  std::tm parts{};
  const char* rest = strptime(upper.c_str(), "%Y-%m-%dT%H:%M:%S", &parts);
  if (rest == nullptr) return std::nullopt;
  const int day = parts.tm_mday;
  parts.tm_sec = std::min(parts.tm_sec, 59);  // a leap second
  int64_t millis = int64_t{timegm(&parts)} * 1000;
  if (parts.tm_mday != day) return std::nullopt;  // 30 February
  if (*rest == '.') {
    ++rest;
    for (int64_t weight = 100; IsDigit(*rest); weight /= 10) millis += (*rest++ - '0') * weight;
  }
  if (*rest != '\0') {
    std::tm zone{};
    rest = strptime(rest, "%z", &zone);
    if (rest == nullptr || *rest != '\0') return std::nullopt;
    millis -= zone.tm_gmtoff * 1000;
  }
  return millis < 0 ? std::nullopt : std::optional(millis);
}

Result<int64_t> ReadMoment(const Json& object, std::string_view key) {
  if (const std::optional<int64_t> millis = ParseMoment(object[key].text())) return *millis;
  return Invalid("'{}' must be a time such as 2026-03-01T08:30:00Z", key);
}

std::string MomentText(int64_t millis) {
  return Format("{:.19}.{:03}Z", store::Timestamp(millis / 1000).text(), millis % 1000);
}

std::string DayText(int64_t day) { return MomentText(day * kMillisInDay).substr(0, 10); }

}  // namespace weir::hub
