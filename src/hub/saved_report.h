#pragma once

#include <filesystem>

#include "base/result.h"
#include "policy/common/ruling.h"

namespace weir::hub {

// What `weir check` printed as JSON or YAML. "-" is standard input.
Result<policy::Ruling> LoadReport(const std::filesystem::path& file);

}  // namespace weir::hub
