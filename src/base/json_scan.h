#pragma once

#include <optional>
#include <string_view>

#include "base/json.h"

namespace weir {

// ParseJson's quick way, for the JSON that nearly all files are. It gives nothing for a text that
// is invalid or unusual (a comment, a \u escape, an exponent), which is then left to the library.
std::optional<Json> ScanPlainJson(std::string_view text);

}  // namespace weir
