// Compares two schemas as they were read, so that a format's own rules can have their say.
#pragma once

#include <optional>

#include "compare/common/judge.h"
#include "compare/compare.h"

namespace weir {

Result<Comparison> CompareDocuments(const Reading& old_reading, const Reading& new_reading);

// A record that shows why data cannot flow in `direction`, for two schemas of a format that has
// them.
std::optional<Witness> FindWitness(const Reading& old_reading, const Reading& new_reading,
                                   Direction direction);

}  // namespace weir
