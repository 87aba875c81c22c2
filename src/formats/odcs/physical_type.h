#pragma once

#include <optional>
#include <string_view>

#include "schema/schema.h"

namespace weir::odcs {

// A physicalType as a field's type and length: any of Spark's, such as "map<string,bigint>", or a
// database's common word for a scalar, such as "int4". Nothing for any other text.
std::optional<Field> ReadPhysicalType(std::string_view text);

}  // namespace weir::odcs
