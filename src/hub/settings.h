// The store as commands on plain files see it. They need none, and must not pay for starting Git.
#pragma once

#include <filesystem>

#include "config/config.h"
#include "store/store.h"

namespace weir::hub {

// The weir.yaml of `store`, or if that is empty of the enclosing repository, or outside a
// repository of the current folder. Without one, the defaults.
Result<Config> LoadSettings(const std::filesystem::path& store);

// Store::Open; but where `store` is empty and no weir.yaml is near, kNotFound at once.
Result<store::Store> OpenStoreIfAny(const std::filesystem::path& store);

}  // namespace weir::hub
