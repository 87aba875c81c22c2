// A field's constraints, side by side.
#pragma once

#include <optional>
#include <string>

#include "compare/dialect.h"
#include "schema/schema.h"

namespace weir {

// "minimum 0 to 5, +pattern \"^a\", -unique". Empty if they are the same. A length is left out,
// since it counts as part of the type.
std::string DescribeConstraints(const Constraints& before, const Constraints& after,
                                Dialect dialect);

// The most characters or bytes in a value of the field, if that is known.
std::optional<int64_t> LongestValue(const Field& field);

// The first of the reader's rules for a single value that the writer does not promise to keep:
// "minimum 5". Keys are rules for a table, and `format` is only a hint.
std::optional<std::string> FirstUnkeptRule(const Field& reader, const Field& writer);

// As ==, but 1.0 is 1.
bool IsSameValue(const Json& a, const Json& b);

}  // namespace weir
