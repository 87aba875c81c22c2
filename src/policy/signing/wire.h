// SSH's encoding (RFC 4251): a string is its length, in four big-endian bytes, and then its bytes.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace weir::policy {

// Past the end it gives empty values, and is never `finished`.
class WireReader {
 public:
  explicit WireReader(std::string_view bytes) : rest_(bytes) {}

  std::string_view Bytes(size_t count) {
    failed_ |= count > rest_.size();
    if (failed_) return {};
    const std::string_view bytes = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return bytes;
  }

  uint32_t Number() {
    uint32_t number = 0;
    for (const unsigned char byte : Bytes(4)) number = number << 8 | byte;
    return number;
  }

  std::string_view String() { return Bytes(Number()); }

  // A positive integer, in its shortest form alone, so that a key has one fingerprint.
  std::string_view Integer() {
    const std::string_view bytes = String();
    const auto is_high = [&](size_t at) { return at < bytes.size() && (bytes[at] & 0x80) != 0; };
    failed_ |= bytes.empty() || is_high(0) || (bytes[0] == 0 && !is_high(1));
    return bytes;
  }

  // Whether all was there, and nothing is left.
  bool finished() const { return !failed_ && rest_.empty(); }

 private:
  std::string_view rest_;
  bool failed_ = false;
};

inline std::string WireString(std::string_view bytes) {
  std::string encoded;
  for (const int shift : {24, 16, 8, 0}) encoded += static_cast<char>(bytes.size() >> shift);
  return encoded.append(bytes);
}

}  // namespace weir::policy
