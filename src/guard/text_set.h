#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace weir {

// Listed values are mostly short codes, which are looked up as numbers and without a branch that
// depends on the value.
class TextSet {
 public:
  explicit TextSet(const std::vector<std::string>& values) {
    for (const std::string& value : values) {
      if (value.size() <= kShort) {
        short_.push_back(Pack(value));
      } else {
        long_.push_back(value);
      }
    }
    std::ranges::sort(short_);
    std::ranges::sort(long_);
  }

  bool contains(std::string_view text) const {
    if (text.size() > kShort) return std::binary_search(long_.begin(), long_.end(), text);
    if (short_.empty()) return false;
    const uint64_t packed = Pack(text);
    size_t first = 0;
    for (size_t count = short_.size(); count > 1; count -= count / 2) {
      first += (short_[first + count / 2] <= packed) * (count / 2);
    }
    return short_[first] == packed;
  }

 private:
  static constexpr size_t kShort = 7;

  // The leading 1 keeps the length.
  static uint64_t Pack(std::string_view text) {
    uint64_t packed = 1;
    for (const unsigned char byte : text) packed = packed << 8 | byte;
    return packed;
  }

  std::vector<uint64_t> short_;
  std::vector<std::string> long_;
};

}  // namespace weir
