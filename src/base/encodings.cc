#include "base/encodings.h"

#include <cstdint>

#include "base/code_points.h"
#include "base/text.h"

namespace weir {
namespace {

constexpr std::string_view kBase64 =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr std::string_view kLettersAndDigits = kBase64.substr(0, 62);

}  // namespace

std::string EncodeBase64(std::string_view bytes) {
  std::string text;
  uint32_t pending = 0;
  int bits = 0;
  for (const unsigned char byte : bytes) {
    pending = pending << 8 | byte;
    for (bits += 8; bits >= 6; bits -= 6) text += kBase64[pending >> (bits - 6) & 63];
  }
  if (bits > 0) text += kBase64[pending << (6 - bits) & 63];
  return text.append((4 - text.size() % 4) % 4, '=');
}

std::optional<std::string> DecodeBase64(std::string_view text) {
  std::string bytes;
  uint32_t pending = 0;
  int bits = 0;
  for (const char c : text.substr(0, text.find('='))) {
    pending = pending << 6 | (kBase64.find(c) & 63);
    bits += 6;
    if (bits < 8) continue;
    bits -= 8;
    bytes += static_cast<char>(pending >> bits);
  }
  return EncodeBase64(bytes) == text ? std::optional(bytes) : std::nullopt;
}

std::string EncodePercents(std::string_view text, std::string_view kept) {
  std::string encoded;
  for (const char c : text) {
    if (kLettersAndDigits.contains(c) || std::string_view("-._~").contains(c) || kept.contains(c)) {
      encoded += c;
    } else {
      encoded += "%" + ToUpper(ToHex({&c, 1}));
    }
  }
  return encoded;
}

std::string MendUtf8(std::string_view bytes) {
  if (IsValidText(bytes)) return std::string(bytes);
  std::string text;
  while (!bytes.empty()) {
    size_t size = 1;
    while (size <= 4 && !IsUtf8(bytes.substr(0, size))) ++size;
    text += size <= 4 ? bytes.substr(0, size) : "\uFFFD";
    bytes.remove_prefix(size <= 4 ? size : 1);
  }
  return text;
}

std::string Abridge(std::string_view text, size_t bytes) {
  if (text.size() <= bytes) return std::string(text);
  size_t end = bytes - std::min<size_t>(bytes, 3);
  while (end > 0 && !StartsCodePoint(text[end])) --end;
  return std::string(text.substr(0, end)) + "...";
}

}  // namespace weir
