#pragma once

#include <optional>
#include <string>
#include <unordered_map>

#include "compare/compare.h"
#include "compare/dialect.h"
#include "compare/sides.h"
#include "schema/schema.h"

namespace weir {

// Says how a field differs from its old self, leaving out what is nested in it. The schemas must
// outlive it.
class ChangeFinder {
 public:
  ChangeFinder(const Schema& old_schema, const Schema& new_schema, Dialect dialect)
      : old_(old_schema), new_(new_schema), dialect_(dialect) {}

  // Fills in all of `row` but its paths and breaks. Either field may be null.
  void Describe(Sides<Field> fields, FieldDiff& row);

 private:
  // Absent for the same type; otherwise what the types' names do not show, which may be nothing.
  std::optional<std::string> TypeChange(Sides<Type> types);
  bool IsSameType(Sides<Type> types) const;
  bool HasSameBranches(const UnionType& before, const UnionType& after) const;
  std::string Identity(const Type& type) const;
  bool HasSameDefault(Sides<Field> fields) const;

  const Schema& old_;
  const Schema& new_;
  Dialect dialect_;
  // Enums and unions may be both large and shared.
  std::unordered_map<Sides<Type>, std::optional<std::string>, HashOfTwo> known_;
};

}  // namespace weir
