// Files that hold several tables or types: see Schema::parts.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "schema/schema.h"
#include "schema/walk.h"

namespace weir {

// Makes one named type the whole schema. `name` is its full name or the end of that, after a dot;
// failing that, the same in another letter case.
Status SelectPart(std::string_view name, Schema& schema);

// The parts that no other part uses, in source order.
std::vector<std::string> OutermostParts(const Schema& schema);

// For messages: "a, b, c and 40 more".
std::string ListNames(const std::vector<std::string>& names);

struct FlatPart {
  std::string name;
  std::unique_ptr<const Field> root;  // a row may point to it
  std::vector<FlatField> fields;
};

struct FlatParts {
  std::vector<FlatPart> parts;
  std::vector<Finding> warnings;
};

// Flatten for each part, or for the schema if it has none. The bound on paths holds for all of them
// together, but each lists at least its own fields.
FlatParts FlattenParts(const Schema& schema);

}  // namespace weir
