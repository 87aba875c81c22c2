#pragma once

#include <initializer_list>
#include <optional>
#include <string_view>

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

// Weir reads no custom property in the members of `mapping` other than `read`, such as servers and
// the entries of an enum. One of its own there, or a slip for one, is an error.
Status RefuseStrayProperties(const Json& mapping, std::initializer_list<std::string_view> read);

}  // namespace weir
