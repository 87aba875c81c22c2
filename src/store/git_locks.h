// Git's own lock files, which outlive a holder that is killed. Private to this folder.
//
// Such a file does not say whose it is, so a writer leaves a mark for as long as it may hold one.
// The next writer that finds the mark removes the lock files that nobody else releases. These
// functions need the store's lock.
#pragma once

#include <filesystem>
#include <string>

#include "store/git.h"

namespace weir::store {

// Takes index.lock and writes `note` in it.
Status LockIndex(const git::Repository& repository, const std::string& note);

// Fails unless the reference is at `expected`, or, if that is null, does not exist. The move is on
// disk when this returns.
Status MoveReference(const git::Repository& repository, const std::string& reference,
                     const git_commit* expected, const git_oid& commit, const std::string& message);

// Does nothing unless a writer was killed in one of the two.
void ClearAbandonedLocks(const git::Repository& repository);

// Removes the locks of the references under `folder` that are not released within a moment.
void ClearReferenceLocks(const std::filesystem::path& folder);

}  // namespace weir::store
