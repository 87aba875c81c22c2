// For formats whose structs name one another freely. Their reader reads each struct on its own,
// with a RefType wherever it uses another, so that its recursion never follows a chain of them.
#pragma once

#include <functional>
#include <span>

#include "base/result.h"
#include "schema/schema.h"

namespace weir {

// Replaces each RefType in `schema.named_types` and in `uses` with its struct, unless that is on a
// cycle. A struct without a name takes its key as one if it is on a cycle, and otherwise leaves
// `named_types`. `finish` sees each field once its type is whole. Fails beyond kMaxNesting.
Status LinkTypes(Schema& schema, std::span<TypePtr* const> uses,
                 const std::function<void(Field&)>& finish);

}  // namespace weir
