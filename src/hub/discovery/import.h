// `weir import` for a catalog, a database or a folder: one scan, and one commit.
#pragma once

#include <filesystem>
#include <string_view>

#include "hub/discovery/record.h"

namespace weir::hub {

struct DiscoveryRequest {
  Source source;
  std::vector<std::string> within;  // see SurveyRequest
  bool is_incremental = false;
  bool adopts = false;  // see RecordOptions
  std::optional<Mode> mode;
  bool dry_run = false;
  std::filesystem::path store;  // if empty, the enclosing repository
  std::string branch;           // if empty, the current one
  std::function<void(std::string_view stage, size_t done, size_t expected)> progress;
};

// If the source cannot be read to its end, nothing is committed.
Result<Discovery> ImportSource(const DiscoveryRequest& request);

}  // namespace weir::hub
