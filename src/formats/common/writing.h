// What the writers share.
#pragma once

#include <string>
#include <vector>

#include "base/finding.h"

namespace weir {

struct WriteOptions {
  bool iceberg_profile = false;  // Avro as Iceberg's own files have it: fixed decimals and uuids
};

struct Conversion {
  std::string text;
  // What the target cannot hold. A loss's rule says what was lost, and its detail why.
  std::vector<Finding> losses;
};

}  // namespace weir
