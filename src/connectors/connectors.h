#pragma once

#include <filesystem>

#include "connectors/common/connector.h"

namespace weir::connectors {

// Reads `source` with the connector that recognizes it.
Result<SourceTable> ReadTable(const std::filesystem::path& source);

}  // namespace weir::connectors
