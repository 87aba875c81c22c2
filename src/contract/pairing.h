#pragma once

#include <string>
#include <vector>

#include "contract/plan.h"

namespace weir {

// A property, and the column that it describes.
struct Pair {
  const Property* property = nullptr;
  std::string name;
  Path path;
  TypePtr type;
};

struct Pairing {
  std::vector<Pair> pairs;  // those whose types fit, in the contract's order, parents first
  std::vector<Finding> mismatches;
  std::vector<std::string> absent;
};

// Names match ignoring case. `has_timestamps` is the contract's.
Pairing PairWithColumns(const Property& object, const Schema& table, bool has_timestamps);

}  // namespace weir
