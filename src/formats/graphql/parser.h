// GraphQL's type system documents, by section 3 of its specification, as a tree. That is a list of
// definitions, and a key that would hold nothing is left out:
//
//   definition  kind (the keyword: "type", "input"...), extend, name, description, directives, and
//               by kind interfaces, fields, values, members, arguments, repeatable, locations,
//               operations
//   field       name, description, arguments, type ("[ID!]!"), default, directives; an argument
//               and an enum's value have those that apply
//   directive   name, arguments (an object of values)
//   value       JSON, but an enum's symbol is {"$": "NAME"}, which no input object can be
//
// It is Reading::source, so ids depend on it: it must never change.
#pragma once

#include <string_view>

#include "base/json.h"
#include "base/result.h"

namespace weir::graphql {

inline constexpr std::string_view kSymbolKey = "$";

// Passes over operations and fragments. Errors start with the line.
Result<Json> Parse(std::string_view text);

}  // namespace weir::graphql
