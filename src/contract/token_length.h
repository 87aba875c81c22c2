#pragma once

#include <cstdint>
#include <optional>

#include "contract/protection.h"

namespace weir {

// The characters in the token of a value of `bytes`. Nothing where it has those of its value.
inline std::optional<int64_t> TokenLength(Method method, int64_t bytes) {
  if (method == Method::kHmac) return 64;
  if (method == Method::kSiv) return (4 * (16 + bytes) + 2) / 3;
  return std::nullopt;
}

}  // namespace weir
