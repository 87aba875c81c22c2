#pragma once

#include <chrono>

#include "base/json.h"

namespace weir::state {

// A column of milliseconds since 1970 as RFC 3339, in UTC; null for NULL.
inline Json TimeOf(const Json& cell) {
  const std::optional<int64_t> millis = cell.AsInt();
  if (!millis) return {};
  return Format("{:%FT%TZ}", std::chrono::sys_seconds(std::chrono::seconds(*millis / 1000)));
}

}  // namespace weir::state
