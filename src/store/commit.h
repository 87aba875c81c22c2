// Turns a writer's pending files into a commit, all or nothing. Private to this folder.
//
//   1. Write the objects and the commit. Nothing refers to them yet.
//   2. Take git's own index.lock, and note the commit's id in it.
//   3. Place the files in the working tree, and prepare the next index beside the current one.
//   4. Move the branch, if it has not moved. This is the moment of commit.
//   5. Settle: if the branch is at the noted commit, install the index; if not, take the files
//      back. Release index.lock.
//
// A writer that is killed leaves the note, which also keeps git from writing, and the next writer
// does step 5 for it. These functions need the store's lock.
#pragma once

#include <string>

#include "store/snapshot.h"
#include "store/writer.h"

namespace weir::store {

// Returns the commit's id.
Result<std::string> CommitPending(const Snapshot& files, const std::string& message,
                                  const FaultHook& hook);

// The same for a branch that is not checked out, which takes only steps 1 and 4.
Result<std::string> CommitAside(const Snapshot& files, const Aside& branch,
                                const std::string& message);

// Does nothing unless a commit is under way.
Status SettleCommit(const git::Repository& repository);

}  // namespace weir::store
