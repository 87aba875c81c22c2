#pragma once

#include <filesystem>

#include "base/result.h"

namespace weir::store {

// Where Git looks for the hooks of the repository that encloses `folder`.
Result<std::filesystem::path> HookFolder(const std::filesystem::path& folder);

}  // namespace weir::store
