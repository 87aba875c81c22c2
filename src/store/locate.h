#pragma once

#include <filesystem>
#include <memory>

#include "store/git.h"

namespace weir::store {

// The repository that encloses `folder`, or the current folder if that is empty.
Result<std::shared_ptr<git::Repository>> EnclosingRepository(const std::filesystem::path& folder);

std::unexpected<Error> NoStoreIn(const std::filesystem::path& folder);

}  // namespace weir::store
