// The files of one commit, with those that a writer means to add. Private to this folder.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/json.h"
#include "store/git.h"

namespace weir::store {

class Snapshot {
 public:
  static Result<std::unique_ptr<Snapshot>> OfHead(std::shared_ptr<git::Repository> repository);

  const git::Repository& repository() const { return *repository_; }
  // Both null on a branch without commits.
  const git_commit* commit() const { return commit_.get(); }
  git_tree* tree() const { return tree_.get(); }

  // Null unless `path` is committed, and of that type.
  Result<git::TreeEntry> Find(const std::string& path, git_object_t type) const;

  // kNotFound if there is no such file.
  Result<std::string> Read(const std::string& path) const;
  Result<Json> ReadObject(const std::string& path) const;

  struct Listing {
    std::vector<std::string> files;
    std::vector<std::string> folders;
  };
  // The names directly in `folder`; none if it does not exist.
  Result<Listing> List(const std::string& folder) const;

  void Put(const std::string& path, std::string content);
  const std::map<std::string, std::string>& pending() const { return pending_; }

 private:
  std::shared_ptr<git::Repository> repository_;
  git::Commit commit_;
  git::Tree tree_;
  std::map<std::string, std::string> pending_;
};

}  // namespace weir::store
