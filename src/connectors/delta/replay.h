#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "base/result.h"

namespace weir::connectors::delta {

// The actions in force at a table's latest version, less those about its data files.
struct TableState {
  Json metadata;
  std::filesystem::path metadata_file;
  Json protocol;
  std::optional<int64_t> modified_ms;
  std::vector<std::string> warnings;
};

// Starts from the newest checkpoint that can be read, or else from version 0. A commit that is
// missing after that start is an error, since it may have changed the schema.
Result<TableState> Replay(const std::filesystem::path& log);

}  // namespace weir::connectors::delta
