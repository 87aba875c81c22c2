#pragma once

#include <stdexcept>
#include <string>

#include "base/result.h"

namespace weir::testing {

// The value of a result that must have one.
template <typename T>
T Must(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  if constexpr (!std::is_void_v<T>) return *std::move(result);
}

template <typename T>
std::string ErrorOf(const Result<T>& result) {
  return result ? "(no error)" : result.error().message;
}

}  // namespace weir::testing
