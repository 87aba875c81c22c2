#pragma once

#include <unordered_map>

#include "formats/jsonschema/references.h"

namespace weir::jsonschema {

// Validates the one value null, on which `not`, `if` and `oneOf` have as much say as `type`.
class NullJudge {
 public:
  explicit NullJudge(const References& references) : references_(references) {}

  // Where references run in a circle, or too far, it does.
  bool Allows(const Json& schema, size_t depth = 0);

 private:
  bool Judge(const Json& schema, size_t depth);

  const References& references_;
  std::unordered_map<const Json*, bool> verdicts_;
};

}  // namespace weir::jsonschema
