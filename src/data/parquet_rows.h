#pragma once

#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/result.h"

namespace weir {

// The rows of a Parquet file in which one of the top-level `columns` is not null, each as an object
// of those that are not. Other columns are not read, so this is for the few rows that matter in a
// large, sparse file. Errors start with the path.
Result<std::vector<Json>> ReadSparseParquet(const std::filesystem::path& file,
                                            std::span<const std::string_view> columns);

}  // namespace weir
