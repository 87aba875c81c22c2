#pragma once

#include <optional>

#include "compare/dialect.h"
#include "compare/rules.h"
#include "schema/schema.h"

namespace weir {

// The rule that stops `reader` from taking every value of `writer`, if one does. It looks at the
// two shapes alone: not at names, symbols, carriers or what is nested.
std::optional<BreakRule> CheckPromotion(const Type& reader, const Type& writer, Dialect dialect);

}  // namespace weir
