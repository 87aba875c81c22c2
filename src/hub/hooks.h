// Git's hooks that run `weir check --staged`. A hook that is not Weir's is never touched.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/result.h"

namespace weir::hub {

// Each returns the files that it wrote or removed. An empty `base` leaves the choice to `check`.
Result<std::vector<std::string>> InstallHooks(const std::filesystem::path& store,
                                              const std::string& base);
Result<std::vector<std::string>> UninstallHooks(const std::filesystem::path& store);

}  // namespace weir::hub
