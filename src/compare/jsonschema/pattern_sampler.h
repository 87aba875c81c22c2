#pragma once

#include <string>
#include <string_view>

#include "compare/jsonschema/validator.h"

namespace weir::jsonschema {

// A string that `pattern` is likely to match: look-arounds and back-references are skipped. Seed 0
// gives the plainest. The first open repetition runs for `stretch` more characters.
std::string SamplePattern(std::string_view pattern, size_t seed, size_t stretch,
                          Validator& validator);

}  // namespace weir::jsonschema
