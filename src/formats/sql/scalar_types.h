#pragma once

#include <string>
#include <string_view>

#include "formats/sql/dialect.h"
#include "schema/schema.h"

namespace weir::sql {

// The dialect's type that comes closest to the field's scalar type and length. What that type
// really holds is for the reader to say: see ParseType.
std::string ScalarTypeText(const Field& field, Dialect dialect);

// The type that holds any JSON value.
std::string_view JsonTypeText(Dialect dialect);

}  // namespace weir::sql
