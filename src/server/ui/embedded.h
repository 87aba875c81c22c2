#pragma once

#include <string_view>

namespace weir::server {

// The built UI, or nothing. For each file: its name, a space, its size, a newline, and its bytes.
// web/vite.config.ts writes it.
std::string_view EmbeddedUi();

}  // namespace weir::server
