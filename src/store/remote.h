// A Git remote, reached through the user's git, so that its credential helpers and SSH settings
// apply. The URL is in no file, command line or error. Private to this folder.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/result.h"

namespace weir::store {

class Remote {
 public:
  // `clone` is a bare repository.
  Remote(std::filesystem::path clone, const std::string& url);

  // Where Fetch leaves a branch.
  static std::string TrackingRef(const std::string& branch) {
    return "refs/remotes/origin/" + branch;
  }

  // The branch that the remote's HEAD names; empty if that has no commits.
  Result<std::string> DefaultBranch() const;
  // Every branch, as it is now.
  Status Fetch() const;
  // Fails unless the branch is at `expected`, or, if that is empty, does not exist. After a failure
  // the commit may be there all the same.
  Status Push(const std::string& commit, const std::string& branch,
              const std::string& expected) const;

 private:
  Result<std::string> Git(std::vector<std::string> arguments) const;

  std::filesystem::path clone_;
  std::string url_;
};

// Has git pack the repository in the background if it is due, as git does after its own commits.
void PackIfDue(const std::filesystem::path& git_dir);

}  // namespace weir::store
