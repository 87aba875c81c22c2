// A server's own bare clone of a remote. Private to this folder.
#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "store/git.h"
#include "store/lock.h"
#include "store/remote.h"

namespace weir::store {

struct Clone {
  // Makes it if it is not there, and keeps others out of it. An empty `branch` is the remote's
  // default one, which is asked for once. Nothing is fetched.
  static Result<Clone> Open(const std::filesystem::path& folder, const std::string& url,
                            std::string branch);

  std::shared_ptr<git::Repository> repository;
  FileLock lock;
  Remote remote;
  std::string branch;
};

// A commit made in a clone by anyone but its server would never reach the remote.
Status RequireNoClone(const git::Repository& repository);

}  // namespace weir::store
