#pragma once

#include <string>
#include <string_view>

namespace weir::store {

// In lower-case hex.
std::string Sha256(std::string_view bytes);

}  // namespace weir::store
