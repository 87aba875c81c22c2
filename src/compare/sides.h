#pragma once

#include <array>
#include <cstddef>
#include <functional>

#include "compare/common/mode.h"

namespace weir {

inline constexpr std::array kDirections = {Direction::kBackward, Direction::kForward};

inline bool& Flows(Verdict& verdict, Direction direction) {
  return direction == Direction::kBackward ? verdict.backward : verdict.forward;
}

inline bool Flows(const Verdict& verdict, Direction direction) {
  return direction == Direction::kBackward ? verdict.backward : verdict.forward;
}

// OLD's and NEW's; null where a side lacks it.
template <typename T>
struct Sides {
  const T* before = nullptr;
  const T* after = nullptr;

  const T& Reader(Direction direction) const {
    return *(direction == Direction::kBackward ? after : before);
  }
  const T& Writer(Direction direction) const {
    return *(direction == Direction::kBackward ? before : after);
  }
  bool both() const { return before != nullptr && after != nullptr; }
  bool operator==(const Sides&) const = default;
};

// For anything made of two pointers.
struct HashOfTwo {
  size_t operator()(const auto& two) const noexcept {
    const auto& [first, second] = two;
    const std::hash<const void*> hash;
    return hash(first) * 31 + hash(second);
  }
};

}  // namespace weir
