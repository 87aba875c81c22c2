#pragma once

#include <string>
#include <unordered_map>

#include "compare/dialect.h"
#include "schema/schema.h"

namespace weir {

// A writer's fields, as a reader finds them.
class FieldIndex {
 public:
  FieldIndex(const StructType& writer, Dialect dialect);

  // The field that `reader` takes its value from, or null.
  const Field* SourceOf(const Field& reader) const;

 private:
  const Field* Named(const std::string& name) const;

  Dialect dialect_;
  std::unordered_map<std::string, const Field*> by_name_;
  std::unordered_map<int64_t, const Field*> by_id_;
};

}  // namespace weir
