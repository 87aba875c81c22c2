#pragma once

#include <cstddef>
#include <vector>

namespace weir {

// An order in which to build types that use each other, without recursion.
struct UseOrder {
  // Each type comes after all that it uses, but for those on a cycle with it.
  std::vector<size_t> order;
  std::vector<bool> on_cycle;
};

// `uses` lists for each type the types that it holds. Takes linear time.
UseOrder OrderByUse(const std::vector<std::vector<size_t>>& uses);

}  // namespace weir
