#pragma once

#include <filesystem>

#include "connectors/common/table_files.h"

namespace weir::connectors {

// Whether it is a table's folder or file, sound or not.
bool LooksLikeTable(const std::filesystem::path& source);

// Reads `source` with the reader that recognizes it.
Result<SourceTable> ReadTable(const std::filesystem::path& source);

}  // namespace weir::connectors
