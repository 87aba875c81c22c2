// Git's index as the next commit. Private to this folder.
#pragma once

#include "store/change.h"
#include "store/git.h"
#include "store/snapshot.h"

namespace weir::store {

Result<bool> HasConflicts(const git::Repository& repository);

// What `git commit` would commit; with `saved`, after `git add` of the store's files. From then on
// `repository` keeps new objects in memory, so it must not be used to commit.
Result<git::Tree> UncommittedTree(git::Repository& repository, bool saved);

// See Change::Stage. `seen` is what was judged.
Status StageEdits(const git::Repository& repository, const Snapshot& seen, const Edits& edits);

}  // namespace weir::store
