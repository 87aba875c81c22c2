// GraphQL's scalars and values.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/json.h"
#include "schema/schema.h"

namespace weir::graphql {

// Int, Float, String, Boolean and ID.
const std::map<std::string_view, TypePtr>& BuiltInScalars();
// What a custom scalar is by the custom of its name, as DateTime is an instant.
std::optional<Shape> UsualScalar(std::string_view name);

// A value of parser.h, or a directive, as GraphQL writes it.
std::string ValueText(const Json& value);
std::string DirectiveText(const Json& directive);

// A value of parser.h in the model's spelling; nothing if it does not fit.
std::optional<Json> ReadValue(const Field& field, const Json& value);

}  // namespace weir::graphql
