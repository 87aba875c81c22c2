#pragma once

#include <span>
#include <string>

namespace weir::state {

// The script at index N takes a file from format version N to N + 1. A released one never changes.
std::span<const std::string> Migrations();

}  // namespace weir::state
