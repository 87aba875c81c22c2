#include "hub/deploy/rules.h"

#include <algorithm>
#include <vector>

#include "base/glob.h"
#include "base/text.h"

namespace weir::hub {
namespace {

// Whether the glob `wide` matches all that the glob `narrow` does. Where it says no in error, as
// for `?*` and `*a`, the result is a tie and never a wrong choice.
bool Covers(std::string_view wide, std::string_view narrow) {
  // covered[i]: whether the part of `wide` read so far covers the first i characters of `narrow`.
  std::vector<bool> covered(narrow.size() + 1);
  covered[0] = true;
  for (const char sign : wide) {
    std::vector<bool> next(narrow.size() + 1);
    next[0] = sign == '*' && covered[0];
    for (size_t i = 1; i <= narrow.size(); ++i) {
      const bool fits = sign == narrow[i - 1] || (sign == '?' && narrow[i - 1] != '*');
      next[i] = sign == '*' ? covered[i] || next[i - 1] : covered[i - 1] && fits;
    }
    covered = std::move(next);
  }
  return covered.back();
}

bool Covers(const DeploymentRule& wide, const DeploymentRule& narrow) {
  return Covers(wide.context, narrow.context) && Covers(wide.subject, narrow.subject);
}

std::string Describe(const DeploymentRule& rule) {
  return Format("'{}' ({})", rule.pattern,
                rule.regions.empty() ? "none" : Join(rule.regions, ", "));
}

}  // namespace

bool Matches(const DeploymentRule& rule, std::string_view context, std::string_view subject) {
  return MatchesGlob(rule.context, context) && MatchesGlob(rule.subject, subject);
}

Result<const DeploymentRule*> RuleFor(std::span<const DeploymentRule> rules,
                                      std::string_view context, std::string_view subject) {
  std::vector<const DeploymentRule*> matching;
  for (const DeploymentRule& rule : rules) {
    if (Matches(rule, context, subject)) matching.push_back(&rule);
  }
  const DeploymentRule* winner = nullptr;
  for (const DeploymentRule* rule : matching) {
    const auto beats_it = [&](const DeploymentRule* other) {
      return Covers(*rule, *other) && !Covers(*other, *rule);
    };
    if (std::ranges::any_of(matching, beats_it)) continue;
    if (winner == nullptr) winner = rule;
    if (winner->regions == rule->regions) continue;
    return Invalid(
        "the rules {} and {} tie; add one that is more specific than both, such as ':.{}:{}'",
        Describe(*winner), Describe(*rule), context, subject);
  }
  return winner;
}

}  // namespace weir::hub
