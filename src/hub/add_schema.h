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

// Where a new subject of this schema belongs. Fails for a format that no subject holds.
Result<std::string> PlatformOf(const Document& document);

// A name that exists means that subject, so that leaving out a context never evades its mode.
Result<store::Subject> ChooseSubject(const store::Writer& writer, const store::Reference& name,
                                     const std::string& platform);

// Stores a file as a subject's next version, unless the subject's mode forbids it. The files that
// it refers to go into the same commit, unless the store has them.
Result<Registration> AddSchema(const AddRequest& request);

}  // namespace weir::hub
