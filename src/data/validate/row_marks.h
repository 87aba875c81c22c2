#pragma once

#include <cstdint>
#include <functional>
#include <mutex>
#include <span>
#include <vector>

#include "base/result.h"
#include "data/validate/scratch_file.h"

namespace weir::data {

// A few bits for each row id, on disk. They are set in any order and read back in the rows'.
class RowMarks {
 public:
  // `marks` is how many a row can have.
  RowMarks(size_t marks, int threads) : row_bytes_((marks + 7) / 8), pending_(threads) {}

  Status Set(int thread, uint64_t row, size_t mark);
  // Makes what was set visible. No thread may be setting.
  Status Flush();

  // One past the last row that has a mark.
  int64_t end() const { return end_; }

  // Visits those of `count` rows from `first` that have marks, with their distance from `first`.
  Status Read(int64_t first, int64_t count,
              const std::function<void(int32_t row, std::span<const size_t> marks)>& visit) const;

 private:
  Status Store(std::vector<uint64_t>& bits);

  size_t row_bytes_;
  std::vector<std::vector<uint64_t>> pending_;  // by thread, positions of bits in the file
  std::mutex storing_;
  ScratchFile file_;
  int64_t end_ = 0;
};

}  // namespace weir::data
