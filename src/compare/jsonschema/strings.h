#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "compare/jsonschema/node.h"
#include "compare/jsonschema/validator.h"

namespace weir::jsonschema {

// Offers strings that `shapes` may all allow, the plainest first, until `offer` returns true. False
// if it never did, and they might yet allow some other string.
bool OfferStrings(const Nodes& shapes, Validator& validator,
                  const std::function<bool(Json)>& offer);

// Absent unless the format is one of the specification's.
std::optional<std::string_view> SampleOfFormat(std::string_view format);

}  // namespace weir::jsonschema
