// Writes a commit's objects so that they outlast a crash. Private to this folder.
//
// They are written to a folder of their own, synced together, and only then moved among Git's, so
// that no object there is ever a part of one, and a full disk leaves nothing behind.
#pragma once

#include <string>

#include "store/snapshot.h"

namespace weir::store {

// A commit of the pending files, to which nothing refers yet. It needs the store's lock.
Result<git_oid> WriteCommit(const Snapshot& files, const std::string& message);

}  // namespace weir::store
