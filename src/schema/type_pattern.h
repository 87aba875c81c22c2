// Types as people write them in settings.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "schema/schema.h"

namespace weir {

// A type as TypeName or DetailedTypeName spells it: "int64", "timestamptz(millis)", "string(80)".
struct TypePattern {
  Type type;
  std::optional<int64_t> max_length;
  bool has_parameters = false;

  static Result<TypePattern> Parse(std::string_view text);

  // Without parameters, a name stands for every type of that name: "decimal" for "decimal(9,2)".
  bool Matches(const Field& field) const;
};

// Whether `to` has a value of its own for each of `from`, with the same meaning.
bool HoldsEveryValue(const Field& to, const Field& from);

}  // namespace weir
