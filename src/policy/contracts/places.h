#pragma once

#include <string>
#include <vector>

#include "contract/contract.h"

namespace weir::policy {

// A property, and the path of the column that it describes. It points into the contract.
struct Place {
  std::string path;
  const Property* property = nullptr;
  const Property* parent = nullptr;
};

// The object itself, with the empty path and no parent; then all beneath it, parents first.
std::vector<Place> PlacesOf(const Property& object);

}  // namespace weir::policy
