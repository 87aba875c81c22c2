// A bulk write's files in folders that do not exist yet. They are written inside Git's folder,
// where nobody sees them and while the commit is being packed, and then each folder is moved into
// the working tree whole. Private to this folder.
#pragma once

#include <filesystem>
#include <set>
#include <string>

#include "store/snapshot.h"

namespace weir::store {

class NewFolders {
 public:
  // It reads only the pending files and the repository's paths, so it may run beside the packing.
  static Result<NewFolders> Write(const Snapshot& files);
  // Clears away what was written and not moved, perhaps by a writer that was killed.
  static void Discard(const git::Repository& repository);

  // Those that cannot be moved, as to another file system, are forgotten.
  void MoveIn(const git::Repository& repository);
  bool Holds(std::string_view path) const;

 private:
  std::set<std::string, std::less<>> folders_;  // from the root of the repository
};

}  // namespace weir::store
