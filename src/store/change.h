// A change to a store that is not released yet, and the store as merging it would leave it.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "store/store.h"

namespace weir::store {

struct FileChange {
  enum class Kind { kAdded, kEdited, kRemoved };

  std::string path;
  Kind kind = Kind::kAdded;  // since the fork
  bool clashes = false;      // the base has changed it too, and Git cannot merge the two
  bool irregular = false;    // a link or a submodule
};

// A file's new content, or nothing to remove it, by path.
using Edits = std::map<std::string, std::optional<std::string>>;

struct ChangeRequest {
  // How far the change reaches beyond the branch's commits.
  enum class Extent { kCommitted, kStaged, kSaved };

  std::filesystem::path folder;  // as for Store::Open
  Extent extent = Extent::kCommitted;
  std::string base;  // a revision; if empty, the main branch, or HEAD if it is on that
  std::string head;  // a revision instead of HEAD, for kCommitted
};

// Only weir.yaml, contracts/ and SCHEMASTORE/ count. Opening one writes nothing.
struct Change {
  // While a merge, rebase or cherry-pick has stopped at a conflict, it is the two sides of that.
  static Result<Change> Open(const ChangeRequest& request);

  Store base;                     // what is released
  Store fork;                     // where the change set out from
  Store head;                     // as its author sees it
  Store proposed;                 // `base` with the change; a file that clashes is still the base's
  std::vector<FileChange> files;  // by path; none that the base has alike

  std::string base_commit;  // empty if there is none yet
  std::string head_commit;  // the change's last commit
  std::string saver;        // the e-mail address of whoever has made the uncommitted part, if any
  bool is_stopped = false;  // at a conflict

  // Makes edits in the working tree and stages them, which also settles a conflict in those files.
  // It refuses a file with changes that were not judged.
  Status Stage(const Edits& edits) const;

  // The e-mail addresses of those who gave the file a new content in this change.
  Result<std::set<std::string>> AuthorsOf(const std::string& path) const;
};

// A unified diff from its first "@@"; empty if the two are equal.
Result<std::string> UnifiedDiff(std::string_view before, std::string_view after);

}  // namespace weir::store
