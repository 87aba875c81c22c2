#pragma once

#include <span>
#include <string_view>

#include "compare/common/rule.h"

namespace weir::jsonschema {

std::span<const Rule> Rules();
// `id` must be one of them.
const Rule* RuleNamed(std::string_view id);

}  // namespace weir::jsonschema
