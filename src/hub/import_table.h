#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "hub/register_version.h"

namespace weir::hub {

struct ImportRequest {
  std::filesystem::path source;
  std::optional<std::string> subject;  // `[:.context:]subject`; if absent, the table's own name
  std::optional<Mode> mode;            // the subject's from now on
  std::filesystem::path store;         // if empty, the enclosing repository
  std::string branch;                  // if empty, the current one
  bool dry_run = false;
};

// Records a table's current schema. The table has already changed, so a change that the subject's
// mode forbids is flagged, not refused.
Result<Registration> ImportTable(const ImportRequest& request);

}  // namespace weir::hub
