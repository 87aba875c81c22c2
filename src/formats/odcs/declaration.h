// How a property declares its type. A declaration may fit many columns, as `number` does: it is
// read as one of those, by the rules that docs/contracts.md gives for binding to a table.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/json.h"
#include "schema/schema.h"

namespace weir::odcs {

struct Declaration {
  std::string logical;
  std::string format;  // only if it chooses a type: "i32", "uuid"
  std::optional<bool> has_zone;
  std::optional<int> precision;
  std::optional<int> scale;
  std::string physical;
};

Result<Declaration> ReadDeclaration(const Json& property, std::string_view path);
// With the length that its physicalType gives. A variant if the declaration does not say.
Field DeclaredField(const Declaration& declaration);
// The declaration that is read as exactly that type, which FitToTable made.
Declaration Declare(const Field& field);

// As Field::source_type: "integer, format i64, physicalType bigint". It keeps a contract that is
// converted to a contract from becoming stricter, or less strict.
std::string Spell(const Declaration& declaration);
Declaration ParseSpelling(std::string_view spelling);

// A whole number that is not negative, which YAML may have quoted.
std::optional<int> AsCount(const Json& value);
// The first of `customProperties` that has the name and is no other vendor's; null if none.
const Json* FindCustom(const Json& holder, std::string_view name);
Json CustomProperty(std::string_view name, Json value);

}  // namespace weir::odcs
