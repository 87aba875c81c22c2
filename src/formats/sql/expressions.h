// The expressions that the writer puts into defaults and checks.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/sql/dialect.h"
#include "schema/schema.h"

namespace weir::sql {

// Whether the dialect's own expression needs no function, type or sequence that a user created.
bool IsSelfContained(std::string_view expression, Dialect dialect);

// The dialect's spelling of any dialect's expression for the current time or date, as a value of
// `type`. Nothing for other expressions.
std::optional<std::string> CurrentTime(std::string_view expression, const Type& type,
                                       Dialect dialect);

struct Conditions {
  std::vector<std::string> terms;      // all must be true
  std::vector<std::string_view> held;  // keys of ValueRules
  bool holds_length = false;
};

// What a CHECK on `column`, whose values are as `holds` says, can keep of the constraints.
Conditions WriteConditions(const std::string& column, const Constraints& wanted, const Field& holds,
                           Dialect dialect);

}  // namespace weir::sql
