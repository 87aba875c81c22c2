// libgit2's handles and errors in C++ terms. Private to this folder.
#pragma once

#include <git2.h>

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "base/result.h"
#include "store/index.h"

namespace weir::store::git {

template <typename T, void (*Free)(T*)>
struct Deleter {
  void operator()(T* handle) const { Free(handle); }
};

template <typename T, void (*Free)(T*)>
using Handle = std::unique_ptr<T, Deleter<T, Free>>;

using Blob = Handle<git_blob, git_blob_free>;
using Commit = Handle<git_commit, git_commit_free>;
using Config = Handle<git_config, git_config_free>;
using Index = Handle<git_index, git_index_free>;
using Object = Handle<git_object, git_object_free>;
using Odb = Handle<git_odb, git_odb_free>;
using Patch = Handle<git_patch, git_patch_free>;
using Ref = Handle<git_reference, git_reference_free>;
using Signature = Handle<git_signature, git_signature_free>;
using StatusList = Handle<git_status_list, git_status_list_free>;
using Tree = Handle<git_tree, git_tree_free>;
using TreeEntry = Handle<git_tree_entry, git_tree_entry_free>;
using Walk = Handle<git_revwalk, git_revwalk_free>;

inline std::string BranchRef(const std::string& branch) { return "refs/heads/" + branch; }

// Empty if there is none.
inline std::string IdText(const std::optional<git_oid>& id) {
  return id ? git_oid_tostr_s(&*id) : "";
}

Status CheckBranchName(const std::string& branch);

// The error of the libgit2 call that returned `code`, if it is one.
Status Check(int code);

// Calls a libgit2 function whose first parameter receives a new handle.
template <typename Owner, typename Function, typename... Args>
Result<Owner> Make(Function function, Args... args) {
  typename Owner::pointer handle = nullptr;
  WEIR_RETURN_IF_ERROR(Check(function(&handle, args...)));
  return Owner(handle);
}

// Threads may read objects and references side by side. All else is for one at a time.
class Repository {
 public:
  // The repository that encloses `folder`; kNotFound if there is none.
  static Result<std::shared_ptr<Repository>> Discover(const std::filesystem::path& folder);
  // The repository whose root is `folder`, made if need be.
  static Result<std::shared_ptr<Repository>> OpenOrCreate(const std::filesystem::path& folder,
                                                          bool bare = false);

  explicit Repository(git_repository* handle) : handle_(handle) {}

  // Another handle, which shares no backends with this one and syncs what it writes.
  Result<std::shared_ptr<Repository>> Reopen() const;

  // Another handle, with the same indexes and nothing cached.
  Result<std::shared_ptr<Repository>> Renew() const;

  git_repository* get() const { return handle_.get(); }
  bool is_bare() const { return git_repository_is_bare(get()) != 0; }
  // The working tree, or the repository itself if it is bare.
  std::filesystem::path root() const;
  std::filesystem::path git_dir() const { return git_repository_path(get()); }
  // What linked working trees share.
  std::filesystem::path common_dir() const { return git_repository_commondir(get()); }

  store::Index& index(Table table) const { return indexes_->by_table[static_cast<size_t>(table)]; }

  // What a symbolic reference such as HEAD points to; empty for any other.
  std::string Target(const std::string& reference) const;
  // Empty if HEAD is detached.
  std::string HeadBranch() const;
  // Absent if there is no such reference.
  std::optional<git_oid> Tip(const std::string& reference) const;
  // Null on a branch without commits.
  Result<Commit> Head() const;
  // Null for a null commit.
  Result<Tree> TreeOf(const git_commit* commit) const;
  Result<std::string> ReadBlob(const git_oid& id) const;

  struct Identity {
    Signature author;
    Signature committer;
  };
  // As git finds it, or else Weir's own: a CI job seldom has one.
  Result<Identity> Whoami() const;

 private:
  struct Indexes {
    std::array<store::Index, kTableCount> by_table = {store::Index(Table::kSubjects),
                                                      store::Index(Table::kContents),
                                                      store::Index(Table::kVersions)};
  };

  Handle<git_repository, git_repository_free> handle_;
  std::shared_ptr<Indexes> indexes_ = std::make_shared<Indexes>();
};

}  // namespace weir::store::git
