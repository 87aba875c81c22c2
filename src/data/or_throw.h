// Parquet reports half of its errors by throwing, so around Arrow the other half is thrown too.
// Catching() turns both into a Result.
#pragma once

#include <arrow/result.h>

#include <stdexcept>

#include "base/result.h"

namespace weir {

inline void OrThrow(const arrow::Status& status) {
  if (!status.ok()) [[unlikely]] {
    throw std::runtime_error(status.message());
  }
}

template <typename T>
T OrThrow(arrow::Result<T> result) {
  OrThrow(result.status());
  return std::move(result).ValueUnsafe();
}

// What `body` returns; if it throws, an error that starts with `what`.
template <typename Body>
auto Catching(std::string_view what, const Body& body) -> decltype(body()) {
  try {
    return body();
  } catch (const std::exception& error) {
    return Fail(ErrorKind::kIo, "{}: {}", what, error.what());
  }
}

}  // namespace weir
