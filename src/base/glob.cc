#include "base/glob.h"

#include <optional>

#include "base/code_points.h"

namespace weir {

// Only the latest star ever needs to take more, so the time is at most the product of the lengths.
bool MatchesGlob(std::string_view pattern, std::string_view text) {
  std::optional<std::string_view> after_star;
  std::string_view retry;
  while (!text.empty()) {
    if (pattern.starts_with('*')) {
      pattern.remove_prefix(1);
      after_star = pattern;
      retry = text;
    } else if (pattern.starts_with('?') || pattern.starts_with(text.front())) {
      text.remove_prefix(pattern.front() == '?' ? FirstCodePoint(text).size() : 1);
      pattern.remove_prefix(1);
    } else if (after_star) {
      retry.remove_prefix(FirstCodePoint(retry).size());
      pattern = *after_star;
      text = retry;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*') == std::string_view::npos;
}

}  // namespace weir
