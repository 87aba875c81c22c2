// Whether the values that a protected property allows can become tokens, and those fit the column.
#pragma once

#include <cstdint>
#include <optional>

#include "policy/common/ruling.h"
#include "policy/contracts/places.h"

namespace weir::policy {

// The length in a physicalType such as varchar(40).
std::optional<int64_t> DeclaredWidth(const Property& property);

// `place` is protected, and its column holds `width` characters, if it has a limit.
std::optional<Objection> JudgeTokens(const Place& place, std::optional<int64_t> width);

}  // namespace weir::policy
