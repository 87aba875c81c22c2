#pragma once

#include <optional>
#include <string>

#include "contract/contract.h"
#include "schema/schema.h"

namespace weir {

bool IsText(const Type& type);
bool IsBinary(const Type& type);

// Why a column cannot hold what `property` describes, as a sentence. Nested fields are not visited.
// `has_timestamps` is the contract's.
std::optional<std::string> Misfit(const Property& property, const Type& type,
                                  const Constraints& constraints, bool has_timestamps);

// The range of an integer `format` such as u8, if a column of `type` can hold values outside it.
std::optional<InRange> FormatRange(const DeclaredType& declared, const Type& type);

}  // namespace weir
