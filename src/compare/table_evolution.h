// How a column may change in place, by Iceberg's specification (version 3) and by Delta's protocol
// (with type widening).
#pragma once

#include <string_view>

#include "compare/dialect.h"
#include "schema/schema.h"

namespace weir {

// Whether a column of the type `from` may become one of `to`, which is another type.
bool TablePromotes(const Type& from, const Type& to, Dialect::Table table);

// What a table must have turned on for that promotion. Empty if nothing, or if there is none.
std::string_view PromotionCondition(const Type& from, const Type& to, Dialect::Table table);

// Whether two keys of an Iceberg map have the same fields, and so the same equality.
bool HasSameKeyFields(const Type& a, const Type& b, Dialect dialect);

}  // namespace weir
