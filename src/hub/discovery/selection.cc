#include "hub/discovery/selection.h"

#include <algorithm>

#include "base/glob.h"
#include "base/text.h"
#include "store/layout.h"

namespace weir::hub {
namespace {

std::vector<std::string> InLowerCase(std::vector<std::string> patterns) {
  for (std::string& pattern : patterns) pattern = ToLower(pattern);
  return patterns;
}

bool AnyCovers(const std::vector<std::string>& patterns, std::string_view name, char separator) {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) {
    return MatchesGlob(pattern, name) || MatchesGlob(pattern + separator + '*', name);
  });
}

// By what comes before a pattern's first wildcard, so it errs towards yes.
bool AnyMayReach(const std::vector<std::string>& patterns, std::string_view start, char separator) {
  return patterns.empty() || std::ranges::any_of(patterns, [&](const std::string& pattern) {
           const std::string whole = pattern + separator;
           const std::string_view fixed =
               std::string_view(whole).substr(0, whole.find_first_of("*?"));
           return fixed.starts_with(start) || start.starts_with(fixed);
         });
}

}  // namespace

Selection::Selection(const Source& source, std::vector<std::string> within)
    : include_(InLowerCase(source.include)),
      within_(InLowerCase(std::move(within))),
      exclude_(InLowerCase(source.exclude)),
      separator_(source.type().platform == store::kFiles ? '/' : '.') {}

bool Selection::Has(std::string_view subject) const {
  const std::string name = ToLower(subject);
  return (include_.empty() || AnyCovers(include_, name, separator_)) &&
         (within_.empty() || AnyCovers(within_, name, separator_)) &&
         !AnyCovers(exclude_, name, separator_);
}

bool Selection::MayHaveBelow(std::string_view parent) const {
  if (parent.empty()) return true;
  const std::string start = ToLower(parent) + separator_;
  return AnyMayReach(include_, start, separator_) && AnyMayReach(within_, start, separator_) &&
         !AnyCovers(exclude_, start, separator_);
}

}  // namespace weir::hub
