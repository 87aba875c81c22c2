// Iceberg's primitive types and their values.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/json.h"
#include "schema/schema.h"

namespace weir::iceberg {

Result<TypePtr> ReadScalarType(const Json& name, std::string_view path);
// The type must be one that Iceberg has.
std::string ScalarTypeName(const Type& type);

// In the model's spelling; nothing if it is no value of the type. A nested value is left as it is.
std::optional<Json> ReadScalarValue(const Type& type, const Json& value);

}  // namespace weir::iceberg
