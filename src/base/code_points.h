#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

#include "base/text.h"

namespace weir {

inline bool IsAscii(std::string_view text) {
  uint64_t seen = 0;
  for (uint64_t word = 0; text.size() >= sizeof(word); text.remove_prefix(sizeof(word))) {
    std::memcpy(&word, text.data(), sizeof(word));
    seen |= word;
  }
  for (const unsigned char byte : text) seen |= byte;
  return (seen & 0x8080808080808080) == 0;
}

inline bool IsValidText(std::string_view bytes) { return IsAscii(bytes) || IsUtf8(bytes); }

inline bool StartsCodePoint(char byte) { return (byte & 0xc0) != 0x80; }

// Nothing if `bytes` is not UTF-8.
inline std::optional<size_t> CountCodePoints(std::string_view bytes) {
  if (IsAscii(bytes)) return bytes.size();
  if (!IsUtf8(bytes)) return std::nullopt;
  return std::ranges::count_if(bytes, StartsCodePoint);
}

// The bytes of the code point that `text`, which is not empty, starts with.
inline std::string_view FirstCodePoint(std::string_view text) {
  size_t size = 1;
  while (size < text.size() && !StartsCodePoint(text[size])) ++size;
  return text.substr(0, size);
}

}  // namespace weir
