#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/result.h"
#include "contract/plan.h"
#include "guard/column.h"

namespace weir::jni {

// An array that belongs to the caller, and may be longer than what is needed of it.
class ForeignArray {
 public:
  virtual size_t size_bytes() const = 0;
  // Fills `out` from the array's start.
  virtual void CopyTo(std::span<std::byte> out) const = 0;

 protected:
  ~ForeignArray() = default;
};

struct Batch {
  int count;
  const ForeignArray* nulls;  // null if no value can be NULL
  const ForeignArray& data;
  const ForeignArray& offsets;
};

// Copies batches into memory that it reuses, and trusts none of their counts and offsets.
class BatchBuffers {
 public:
  // Valid until the next call.
  Result<ColumnView> Load(const Batch& batch, Encoding encoding);

 private:
  Status LoadText(const Batch& batch, ColumnView& view);

  std::vector<uint8_t> nulls_;
  std::vector<int64_t> integers_;
  std::vector<double> reals_;
  std::vector<Int128> decimals_;
  std::vector<int32_t> offsets_;
  std::vector<char> bytes_;
};

}  // namespace weir::jni
