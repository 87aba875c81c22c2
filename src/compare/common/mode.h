#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace weir {

// A schema registry's compatibility modes.
enum class Mode {
  kNone,
  kBackward,
  kBackwardTransitive,
  kForward,
  kForwardTransitive,
  kFull,
  kFullTransitive,
};

// "BACKWARD_TRANSITIVE".
std::string_view ModeName(Mode mode);
std::vector<std::string> ModeNames();
// In any letter case.
std::optional<Mode> ParseMode(std::string_view name);

// Whether a new version answers to every earlier one, and not only to the latest.
bool IsTransitive(Mode mode);

enum class Direction {
  kBackward,  // NEW reads OLD's data
  kForward,   // OLD reads NEW's data
};

bool Requires(Mode mode, Direction direction);

// The directions in which data can be read.
struct Verdict {
  bool backward = true;
  bool forward = true;

  bool Satisfies(Mode mode) const;
  // FULLY_COMPATIBLE, BACKWARD_COMPATIBLE, FORWARD_COMPATIBLE or INCOMPATIBLE.
  std::string_view Name() const;
};

}  // namespace weir
