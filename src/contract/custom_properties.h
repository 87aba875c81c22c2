#pragma once

#include <optional>

#include "base/json.h"
#include "base/result.h"
#include "contract/contract.h"

namespace weir {

// The custom properties that mean something to Weir.
struct CustomProperties {
  std::optional<Action> on_fail;
  std::optional<Threshold> max_failed;
  std::optional<Protection> protection;
  std::optional<int> precision;
  std::optional<int> scale;
};

enum class Holder { kContractOrObject, kProperty, kRule };

// Other tools' properties are passed over, but one that looks like a slip for Weir's is an error:
// a misspelt `protect` must not let clear values through.
Result<CustomProperties> ReadCustomProperties(const Json& mapping, Holder holder);

}  // namespace weir
