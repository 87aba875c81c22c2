#pragma once

#include <filesystem>
#include <string_view>

#include "base/result.h"
#include "data/validate/validation.h"

namespace weir::hub {

// `contract` is a file, or else the id of one in the store's contracts/; either may end in
// "#object". An empty `store` is the enclosing one.
Result<data::Report> ValidateFile(std::string_view contract, const std::filesystem::path& store,
                                  const data::Validation& request);

}  // namespace weir::hub
