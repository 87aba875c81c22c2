#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/result.h"

namespace weir {

// A saved file as UTF-8 without a byte order mark. UTF-16 is recognised by its mark.
Result<std::string> DecodeText(std::string_view bytes);

bool IsUtf8(std::string_view text);

// These know only ASCII's letters, digits and spaces.
constexpr bool IsDigit(char c) { return c >= '0' && c <= '9'; }
std::string ToLower(std::string_view text);
std::string ToUpper(std::string_view text);
bool EqualsIgnoringCase(std::string_view a, std::string_view b);
std::string_view Trim(std::string_view text);

std::string Join(std::span<const std::string> parts, std::string_view separator);

std::string ToHex(std::string_view bytes);
std::optional<std::string> FromHex(std::string_view hex);

// The candidate that `word` is most likely a misspelling of, if any is close.
std::optional<std::string_view> Closest(std::string_view word,
                                        std::span<const std::string_view> candidates);

// "; did you mean 'x'?", or nothing: the end of a message about an unknown word.
std::string DidYouMean(std::string_view word, std::span<const std::string_view> candidates);

}  // namespace weir
