#include "data/validate/row_marks.h"

#include <algorithm>
#include <bit>

namespace weir::data {
namespace {

constexpr size_t kMaxPending = 1 << 18;
constexpr uint64_t kPageBytes = 4096;

}  // namespace

Status RowMarks::Set(int thread, uint64_t row, size_t mark) {
  std::vector<uint64_t>& bits = pending_[thread];
  bits.push_back(8 * row_bytes_ * row + mark);
  return bits.size() < kMaxPending ? Status() : Store(bits);
}

Status RowMarks::Flush() {
  for (std::vector<uint64_t>& bits : pending_) WEIR_RETURN_IF_ERROR(Store(bits));
  return {};
}

Status RowMarks::Store(std::vector<uint64_t>& bits) {
  if (bits.empty()) return {};
  std::ranges::sort(bits);
  const std::lock_guard lock(storing_);
  end_ = std::max(end_, static_cast<int64_t>(bits.back() / 8 / row_bytes_ + 1));
  std::array<std::byte, kPageBytes> page;
  for (size_t i = 0; i < bits.size();) {
    const uint64_t start = bits[i] / 8 / kPageBytes * kPageBytes;
    WEIR_RETURN_IF_ERROR(file_.Read(static_cast<int64_t>(start), page));
    for (; i < bits.size() && bits[i] / 8 < start + kPageBytes; ++i) {
      page[bits[i] / 8 - start] |= std::byte{1} << (bits[i] % 8);
    }
    WEIR_RETURN_IF_ERROR(file_.Write(static_cast<int64_t>(start), page));
  }
  bits.clear();
  return {};
}

Status RowMarks::Read(int64_t first, int64_t count,
                      const std::function<void(int32_t, std::span<const size_t>)>& visit) const {
  if (first >= end_) return {};
  std::vector<uint8_t> bytes(count * row_bytes_);
  WEIR_RETURN_IF_ERROR(file_.Read(static_cast<int64_t>(first * row_bytes_),
                                  std::as_writable_bytes(std::span(bytes))));
  std::vector<size_t> marks;
  for (auto at = bytes.begin();
       (at = std::find_if(at, bytes.end(), std::identity())) != bytes.end();) {
    const size_t row = (at - bytes.begin()) / row_bytes_;
    marks.clear();
    for (size_t byte = (at - bytes.begin()) % row_bytes_; byte < row_bytes_; ++byte, ++at) {
      for (unsigned bits = *at; bits != 0; bits &= bits - 1) {
        marks.push_back(8 * byte + std::countr_zero(bits));
      }
    }
    visit(static_cast<int32_t>(row), marks);
  }
  return {};
}

}  // namespace weir::data
