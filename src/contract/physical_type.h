// A property's physicalType, where it is one of Spark's type names. A database's own, such as
// NUMBER(9) or int4, says nothing about a Delta column.
#pragma once

#include <string_view>

#include "schema/schema.h"

namespace weir {

bool IsSparkTypeName(std::string_view physical);

// Whether `physical` is a Spark name for `type`. Lengths and nullability do not count, and a bare
// `decimal`, `array`, `map` or `struct` names any.
bool NamesType(std::string_view physical, const Type& type);

}  // namespace weir
