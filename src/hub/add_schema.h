#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "hub/register_version.h"

namespace weir::hub {

struct AddRequest {
  std::filesystem::path file;
  std::optional<SchemaFormat> format;  // if absent, detected
  std::string subject;                 // `[:.context:]subject`
  std::optional<Mode> mode;            // the subject's from now on
  std::filesystem::path store;         // if empty, the enclosing repository
  std::vector<std::filesystem::path> import_folders;
  std::string branch;  // if empty, the current one
};

// Stores a file as a subject's next version, unless the subject's mode forbids it. The files that
// it refers to go into the same commit, unless the store has them.
Result<Registration> AddSchema(const AddRequest& request);

}  // namespace weir::hub
