// What the kernel reads and writes: flat columns, laid out as Arrow lays them out.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "contract/number.h"

namespace weir {

// Borrows `size` values, in the span that the column's Encoding names. What lies beneath a NULL is
// ignored.
struct ColumnView {
  size_t size = 0;
  std::span<const uint8_t> nulls;  // a byte for each value, not 0 for NULL; empty if none is NULL
  std::span<const int64_t> integers;
  std::span<const double> reals;
  std::span<const Int128> decimals;
  std::span<const int32_t> offsets;  // size + 1 positions in `bytes`, ascending
  std::string_view bytes;

  bool is_null(size_t i) const { return !nulls.empty() && nulls[i] != 0; }
  std::string_view text(size_t i) const {
    return {bytes.data() + offsets[i], static_cast<size_t>(offsets[i + 1] - offsets[i])};
  }
};

// Owns a column of strings. Reusing one across batches reuses its memory.
struct TextColumn {
  std::vector<int32_t> offsets = {0};
  std::string bytes;

  void Clear() {
    offsets.resize(1);
    bytes.clear();
  }

  // Makes a value of what has been appended to `bytes` since the last one.
  Status EndValue() {
    if (bytes.size() > std::numeric_limits<int32_t>::max()) [[unlikely]] {
      return Fail(ErrorKind::kLimit, "a batch of values is beyond the limit of 2 GiB");
    }
    offsets.push_back(static_cast<int32_t>(bytes.size()));
    return {};
  }

  Status Append(std::string_view value) {
    bytes += value;
    return EndValue();
  }

  ColumnView view() const {
    return {.size = offsets.size() - 1, .offsets = offsets, .bytes = bytes};
  }
};

}  // namespace weir
