// How many characters of each kind the values that match a pattern can have.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace weir::policy {

struct Counts {
  static constexpr int64_t kUnbounded = int64_t{1} << 30;

  int64_t least = 0;
  int64_t most = kUnbounded;

  bool bounded() const { return most < kUnbounded; }
};

// Every count that a matching value has lies within these.
struct PatternCounts {
  Counts characters;
  // Among the values that FF1 can read: characters of its alphabet, and punctuation that stays.
  Counts numerals;
  Counts punctuation;
  bool is_readable = true;      // false if every value has a character that is neither
  bool allows_foreign = false;  // it names an ASCII letter or digit outside the alphabet
  bool allows_beyond_ascii = false;
  // It is anchored at both ends and looks neither ahead nor behind, so values reach the bounds.
  bool is_tight = false;
};

// `pattern` is valid ECMA-262. Nothing if it is too large, or has a back-reference or a flag.
std::optional<PatternCounts> CountPattern(std::string_view pattern, std::string_view alphabet);

}  // namespace weir::policy
