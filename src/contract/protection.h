#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

#include "base/json.h"
#include "base/result.h"

namespace weir {

enum class Method { kFf1, kHmac, kSiv, kMask };
inline constexpr std::array<std::string_view, 4> kMethodNames = {"ff1", "hmac", "siv", "mask"};

// The key that seals quarantined rows. It serves no method.
inline constexpr std::string_view kQuarantineKey = "quarantine";

struct Protection {
  Method method = Method::kFf1;
  std::string key;       // its name; empty for mask
  std::string alphabet;  // ff1: its characters, in the order of their numerals
  std::string tweak;     // ff1
  size_t keep_first = 0;
  size_t keep_last = 0;
};

// Reads the value of the custom property `protect`.
Result<Protection> ReadProtection(const Json& value);

std::string_view MethodName(Method method);
bool IsReversible(Method method);

// The method and, with defaults filled in, every option that shapes its tokens. A stored format.
Json TokenOptions(const Protection& protection);

// A key's name becomes part of a path and of a variable's name.
Status CheckKeyName(std::string_view name);
// "WEIR_SECRET_KEY_PII". Names that share it are one key.
std::string KeyVariable(std::string_view name);

}  // namespace weir
