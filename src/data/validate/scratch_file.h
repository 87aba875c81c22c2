#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <span>

#include "base/result.h"

namespace weir::data {

// A file in TMPDIR that has no name, and so goes with the process however that ends. It is made on
// the first write. Many threads may use it at once.
class ScratchFile {
 public:
  ~ScratchFile();

  Status Write(int64_t position, std::span<const std::byte> bytes);
  // What was never written reads as zeros.
  Status Read(int64_t position, std::span<std::byte> bytes) const;

 private:
  std::mutex opening_;
  std::atomic<int> descriptor_ = -1;
};

}  // namespace weir::data
