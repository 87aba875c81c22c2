#pragma once

#include <span>
#include <string_view>

#include "compare/common/rule.h"

namespace weir::jsonschema {

std::span<const CompatibilityRule> Rules();
// `id` must be one of them.
const CompatibilityRule* RuleNamed(std::string_view id);

}  // namespace weir::jsonschema
