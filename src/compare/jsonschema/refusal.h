#pragma once

#include <string>

#include "compare/jsonschema/validator.h"

namespace weir::jsonschema {

// The innermost part of a value that a schema refuses.
struct Refusal {
  std::string path;
  const Json* value;
  bool is_ambiguous = false;  // it matches several branches of a oneOf
};

// `node` must refuse `value`, which is at `path`.
Refusal FindRefusal(const Node& node, const Json& value, std::string path, Validator& validator);

}  // namespace weir::jsonschema
