#pragma once

#include <string_view>

namespace weir {

// Whether all of `text` is `pattern`, in which * stands for any run of characters and ? for one.
bool MatchesGlob(std::string_view pattern, std::string_view text);

}  // namespace weir
