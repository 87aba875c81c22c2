#include "compare/common/mode.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace weir {
namespace {

constexpr std::array<std::string_view, 7> kNames = {
    "NONE", "BACKWARD",       "BACKWARD_TRANSITIVE", "FORWARD", "FORWARD_TRANSITIVE",
    "FULL", "FULL_TRANSITIVE"};

}  // namespace

std::string_view ModeName(Mode mode) { return kNames[static_cast<size_t>(mode)]; }

std::vector<std::string> ModeNames() { return {kNames.begin(), kNames.end()}; }

std::optional<Mode> ParseMode(std::string_view name) {
  const auto* const found = std::ranges::find(kNames, ToUpper(name));
  if (found == kNames.end()) return std::nullopt;
  return static_cast<Mode>(found - kNames.begin());
}

bool IsTransitive(Mode mode) { return ModeName(mode).ends_with("TRANSITIVE"); }

bool Requires(Mode mode, Direction direction) {
  return ModeName(mode).starts_with("FULL") ||
         ModeName(mode).starts_with(direction == Direction::kBackward ? "BACKWARD" : "FORWARD");
}

bool Verdict::Satisfies(Mode mode) const {
  return (backward || !Requires(mode, Direction::kBackward)) &&
         (forward || !Requires(mode, Direction::kForward));
}

std::string_view Verdict::Name() const {
  if (backward) return forward ? "FULLY_COMPATIBLE" : "BACKWARD_COMPATIBLE";
  return forward ? "FORWARD_COMPATIBLE" : "INCOMPATIBLE";
}

}  // namespace weir
