#pragma once

#include <string>
#include <string_view>

#include "base/json.h"
#include "base/result.h"

namespace weir {

// Reads one document of UTF-8 (see DecodeText). Errors start with the line.
//
// Scalars follow YAML 1.2's core schema, so `no` and `2024-01-01` are strings; `.inf` and `.nan`,
// which JSON lacks, are too. Aliases and merge keys are expanded, up to kMaxAliasedValues.
Result<Json> ParseYaml(std::string_view text);

// Block style, with a final newline. YAML 1.1 and 1.2 readers both get `value` back.
std::string ToYaml(const Json& value);

}  // namespace weir
