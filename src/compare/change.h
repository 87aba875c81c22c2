#pragma once

#include <string>

#include "compare/compare.h"
#include "compare/dialect.h"
#include "schema/schema.h"

namespace weir {

// A field, and the schema that resolves its references.
struct FieldOf {
  const Schema& schema;
  const Field& field;

  const Type& type() const { return schema.Resolve(*field.type); }
};

// How a field differs from its old self, leaving out what is nested in it.
Change ChangeBetween(FieldOf old_side, FieldOf new_side, Dialect dialect);

// See FieldDiff::detail.
std::string DescribeChange(FieldOf old_side, FieldOf new_side, Change change);

// "timestamptz(millis)".
std::string DescribeType(FieldOf side);

}  // namespace weir
