// Bytes as text that can travel in a URL, a header or a report.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace weir {

// RFC 4648, with padding.
std::string EncodeBase64(std::string_view bytes);
// Nothing unless `text` is exactly what EncodeBase64 writes.
std::optional<std::string> DecodeBase64(std::string_view text);

// %XX for every byte but letters, digits, `-._~` and those in `kept`.
std::string EncodePercents(std::string_view text, std::string_view kept = "");

// With U+FFFD for each byte that is not part of a UTF-8 character.
std::string MendUtf8(std::string_view bytes);

// `text`; or if it is longer than `bytes`, the whole characters that fit before a final "...".
std::string Abridge(std::string_view text, size_t bytes);

}  // namespace weir
