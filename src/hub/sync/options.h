#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/result.h"

namespace weir::hub::sync {

enum class Side { kGit, kSource };
enum class Flow { kBoth, kPull, kPush };

inline constexpr std::array<std::string_view, 2> kSideNames = {"git", "source"};
inline constexpr std::array<std::string_view, 3> kFlowNames = {"both", "pull", "push"};

struct Options {
  Flow flow = Flow::kBoth;
  std::optional<Side> prefer;  // where both have changed
  bool allows_drop = false;
  bool dry_run = false;
  std::vector<std::string> within;  // patterns that narrow the source's own
  // May be null. Its error ends the sync before the next table.
  std::function<Status(std::string_view stage, size_t done, size_t expected)> progress;
};

}  // namespace weir::hub::sync
