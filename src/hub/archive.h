#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "store/store.h"

namespace weir::hub {

struct ArchiveRequest {
  std::filesystem::path store;  // if empty, the enclosing repository
  std::string branch;           // if empty, the current one
  bool dry_run = false;
};

struct Archived {
  struct Item {
    store::Subject subject;
    std::vector<int> versions;
  };

  std::vector<Item> items;
  std::optional<std::string> commit;
};

// Flags the versions that the retention policies let go. Their files and ids stay.
Result<Archived> ArchiveVersions(const ArchiveRequest& request);

}  // namespace weir::hub
