#pragma once

#include <chrono>
#include <cstdint>

namespace weir {

// Since 1970.
inline int64_t NowMillis() {
  const auto elapsed = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::milliseconds>(elapsed).count();
}

}  // namespace weir
