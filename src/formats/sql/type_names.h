// What each dialect's built-in type names mean, but for those that take other types.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "formats/sql/dialect.h"
#include "schema/schema.h"

namespace weir::sql {

struct TypeWords {
  std::string name;                // in lower case: "character varying"
  std::vector<int64_t> arguments;  // those that are numbers
  std::string parameters;          // all of them, as written
  std::optional<bool> has_zone;
  bool is_unsigned = false;
};

struct NamedType {
  Field field;     // its type, and any length or attribute that comes with the name
  bool is_native;  // whether the dialect itself takes these words, with no extension installed
};

// Another dialect's name is taken in its usual meaning. Nothing if no dialect has it.
// Errors give the cause alone.
Result<std::optional<NamedType>> FindType(const TypeWords& words, Dialect dialect);

// `name` is in lower case.
bool IsTypeName(std::string_view name);
Dialects DialectsWithType(std::string_view name);

// The items of "a|b c".
std::vector<std::string_view> Phrases(std::string_view list);

}  // namespace weir::sql
