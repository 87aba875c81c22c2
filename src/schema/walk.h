#pragma once

#include <string>
#include <vector>

#include "base/finding.h"
#include "schema/schema.h"

namespace weir {

// Whether it is a struct, a list or a map, or stands for a struct.
bool IsContainer(const Type& type);

// It points into the schema.
struct FlatField {
  std::string path;
  const Field* field = nullptr;  // null for a union's branch
  const Type* type = nullptr;    // a reference only where the schema recurs
};

struct FlatSchema {
  std::vector<FlatField> fields;
  std::vector<Finding> warnings;
};

// Every path, in source order. The root, a map's key and a union's branch have a row only where it
// says something: a root that is no struct, a key or a branch that is a container.
//
// Shared types can make the paths exponentially many, so from kMaxFields paths on it opens no
// further level, and warns.
FlatSchema Flatten(const Schema& schema);

Finding TooManyPathsWarning();

}  // namespace weir
