#pragma once

#include <filesystem>

#include "store/store.h"

namespace weir::hub {

// The version that first held a global id, even if it is archived.
Result<store::Version> FindVersionById(const std::filesystem::path& store, int id);

}  // namespace weir::hub
