// Compares two schemas as they were read, so that a format's own rules can have their say.
#pragma once

#include <optional>

#include "compare/common/judge.h"
#include "compare/compare.h"

namespace weir {

// If either file holds several tables or types, each answers to its namesake, and paths start with
// its name. One that only a single file has breaks the readers that lack it.
Result<Comparison> CompareDocuments(const Reading& old_reading, const Reading& new_reading,
                                    const CompareOptions& options = {});

// A record that shows why data cannot flow in `direction`, for two schemas of a format that has
// them.
std::optional<Witness> FindWitness(const Reading& old_reading, const Reading& new_reading,
                                   Direction direction, const CompareOptions& options = {});

}  // namespace weir
