#pragma once

#include "base/json.h"
#include "schema/schema.h"

namespace weir {

// The constraints that are set, but for the length and the key, which most formats have a place of
// their own for. The keys are JSON Schema's (minLength, pattern, format, minimum, exclusiveMinimum,
// maximum, exclusiveMaximum, multipleOf, minItems, maxItems, uniqueItems), unique and references.
Json ValueRules(const Constraints& constraints);

}  // namespace weir
