// BigQuery's scalar types, and their literals.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/json.h"
#include "schema/schema.h"

namespace weir::bigquery {

// Sets the type and length of `field` from a column's `type`, `maxLength`, `precision` and `scale`.
Status ReadScalar(const Json& column, std::string_view path, Field& field);

// For a scalar that BigQuery lacks.
std::optional<Shape> StandIn(const Type& type);
// Adds `type`, and a decimal's digits. A `source_type` of BigQuery's keeps a BIGNUMERIC one.
void WriteScalar(const Type& type, std::string_view source_type, Json& column);

// In the model's spelling; nothing unless the SQL expression is a literal of the type.
std::optional<Json> ReadLiteral(const Type& type, std::string_view expression);
std::string WriteLiteral(const Type& type, const Json& value);

}  // namespace weir::bigquery
