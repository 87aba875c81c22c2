// Taking over a registry: all of it in one commit, with its ids and version numbers, or nothing.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "hub/source_argument.h"

namespace weir::hub {

struct RegistryImportRequest {
  RegistrySource source;
  std::vector<std::string> subjects;  // globs; if empty, all. What these refer to comes with them
  std::filesystem::path store;        // if empty, the enclosing repository
  std::string branch;                 // if empty, the current one
  bool dry_run = false;
};

struct ImportedVersion {
  enum class Outcome {
    kAdded,
    kUnchanged,
    kDeleted,     // it was stored, and the registry has deleted it since
    kClash,       // the store has given its id or its number to something else
    kUnreadable,  // the store cannot hold it in any context
  };

  std::string subject;  // `[:.context:]subject`, as the store calls it
  int version = 0;
  int id = 0;
  Outcome outcome = Outcome::kUnchanged;
  std::string detail;
};

struct RegistryImport {
  std::vector<ImportedVersion> versions;  // by subject and version
  std::vector<std::string> new_modes;     // the stored subjects whose level has changed there
  std::vector<std::string> warnings;
  std::optional<std::string> commit;

  size_t Count(ImportedVersion::Outcome outcome) const;
  size_t CountSubjects() const;
  // By a clash or something unreadable. Nothing is committed then.
  bool is_refused() const;
};

Result<RegistryImport> ImportRegistry(const RegistryImportRequest& request);

// As docs/takeover.md describes it.
Json ImportAsJson(const RegistryImport& done);

}  // namespace weir::hub
