// The files of one commit, with those that a writer means to change. Private to this folder.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "base/json.h"
#include "store/change.h"
#include "store/git.h"
#include "store/scopes.h"

namespace weir::store {

// Threads may share one that nobody changes.
class Snapshot {
 public:
  static Result<std::unique_ptr<Snapshot>> OfHead(std::shared_ptr<git::Repository> repository);
  // Without a commit it has no files.
  static Result<std::unique_ptr<Snapshot>> Of(std::shared_ptr<git::Repository> repository,
                                              const std::optional<git_oid>& commit);
  // The same commit, without what is pending.
  Result<std::unique_ptr<Snapshot>> Committed() const;

  const git::Repository& repository() const { return *repository_; }
  const std::shared_ptr<git::Repository>& shared_repository() const { return repository_; }
  // Both null on a branch without commits.
  const git_commit* commit() const { return commit_.get(); }
  git_tree* tree() const { return tree_.get(); }
  std::optional<git_oid> id() const;

  // For files that are to follow the commit.
  void ReplaceTree(git::Tree tree) {
    tree_ = std::move(tree);
    scopes_.reset();
    children_.clear();
    last_id_.reset();
  }

  // Null unless `path` is committed, and of that type.
  Result<git::TreeEntry> Find(const std::string& path, git_object_t type) const;
  Result<std::optional<git_oid>> BlobId(const std::string& path) const;

  // kNotFound if there is no such file.
  Result<std::string> Read(const std::string& path) const;
  Result<Json> ReadObject(const std::string& path) const;

  // The names directly in `folder`; none if it does not exist.
  Result<Listing> List(const std::string& folder) const;

  // Those of them that equal one of `names` in any letter case. Only the first call lists the
  // folder.
  Result<Listing> Namesakes(const std::string& folder, const std::vector<std::string>& names) const;
  // Every file of the table that has the key, and perhaps others that exist.
  Result<std::vector<std::string>> Search(Table table, std::string_view key) const;

  // What registry.json says of exactly that scope; null if nothing.
  Result<Json> SettingsOf(const Scope& scope) const;

  // Who commits the pending files, and when. It is worked out once, as it copies Git's settings.
  Result<const git::Repository::Identity*> Whoami() const;
  void SetAuthor(Author author);

  // Without content, it removes the file.
  void Put(const std::string& path, std::optional<std::string> content);
  const Edits& pending() const { return pending_; }

  // The highest id, if that is known. Any change among the ids' files forgets it.
  std::optional<int> last_id() const { return last_id_; }
  void set_last_id(int id) { last_id_ = id; }

 private:
  std::shared_ptr<git::Repository> repository_;
  git::Commit commit_;
  git::Tree tree_;
  Edits pending_;
  Author author_;
  std::optional<int> last_id_;

  mutable std::mutex mutex_;  // for what is worked out when it is first needed
  mutable std::array<std::optional<IndexLines>, kTableCount> pending_keys_;
  mutable std::optional<git::Repository::Identity> identity_;
  mutable std::optional<std::map<std::string, Json>> scopes_;
  // By folder: each name in lower case, and as it is. A folder's ends in '/'.
  mutable std::map<std::string, std::set<std::pair<std::string, std::string>>, std::less<>>
      children_;
};

}  // namespace weir::store
