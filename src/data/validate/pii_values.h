// The kinds of personal data that a value alone gives away.
#pragma once

#include <string_view>
#include <vector>

#include "base/result.h"
#include "guard/string_formats.h"

namespace weir::data {

struct ValueKind {
  std::string_view name;  // as in policy/pii/kinds.h
  // How many of a column's values must pass, so that chance does not explain it: a tenth of all
  // numbers have a card's check digit, while nothing but an address looks like one.
  int least_percent = 1;
  TextTest test;
};

// A value counts for the first kind whose test it passes. For one thread at a time.
Result<std::vector<ValueKind>> MakeValueKinds();

}  // namespace weir::data
