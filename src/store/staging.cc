#include "store/staging.h"

#include <git2/sys/mempack.h>
#include <git2/sys/repository.h>

#include <cstdlib>

#include "store/layout.h"
#include "store/worktree.h"

namespace weir::store {
namespace {

namespace fs = std::filesystem;
using git::Check;
using git::Make;

// `git commit -a` and `git commit PATH` show their hooks another index than the repository's.
Result<git::Index> NextIndex(const git::Repository& repository) {
  const char* named = std::getenv("GIT_INDEX_FILE");
  std::error_code ignored;
  if (named == nullptr ||
      !equivalent(fs::absolute(named, ignored).parent_path(), repository.git_dir(), ignored)) {
    return Make<git::Index>(git_repository_index, repository.get());
  }
  WEIR_ASSIGN_OR_RETURN(git::Index index, Make<git::Index>(git_index_open, named));
  WEIR_RETURN_IF_ERROR(Check(git_repository_set_index(repository.get(), index.get())));
  return index;
}

Status KeepNewObjectsInMemory(const git::Repository& repository) {
  constexpr int kBeforeAllOthers = 1000;
  WEIR_ASSIGN_OR_RETURN(const auto objects, Make<git::Odb>(git_repository_odb, repository.get()));
  git_odb_backend* memory = nullptr;
  WEIR_RETURN_IF_ERROR(Check(git_mempack_new(&memory)));
  return Check(git_odb_add_backend(objects.get(), memory, kBeforeAllOthers));
}

// What `git add -N` has announced is not committed.
Status DropIntents(git_index* index) {
  for (size_t i = git_index_entrycount(index); i-- > 0;) {
    const git_index_entry& entry = *git_index_get_byindex(index, i);
    if ((entry.flags_extended & GIT_INDEX_ENTRY_INTENT_TO_ADD) == 0) continue;
    WEIR_RETURN_IF_ERROR(Check(git_index_remove(index, std::string(entry.path).c_str(), 0)));
  }
  return {};
}

Status AddSavedFiles(git_index* index) {
  std::vector<std::string> roots(kStoreRoots.begin(), kStoreRoots.end());
  std::vector<char*> names;
  names.reserve(roots.size());
  for (std::string& root : roots) names.push_back(root.data());
  const git_strarray paths{names.data(), names.size()};
  return Check(git_index_add_all(index, &paths, GIT_INDEX_ADD_DEFAULT, nullptr, nullptr));
}

Status RequireNothingToLose(const git::Repository& repository, const Snapshot& seen,
                            git_index* index, const std::string& path) {
  WEIR_RETURN_IF_ERROR(RequireRealFolders(repository.root(), path));
  const fs::path file = repository.root() / path;
  if (std::error_code ignored; !exists(symlink_status(file, ignored))) return {};
  const git_index_entry* staged = git_index_get_bypath(index, path.c_str(), 0);
  const bool in_conflict = staged == nullptr && git_index_find(nullptr, index, path.c_str()) == 0;
  if (in_conflict) return {};
  git_oid saved;
  WEIR_RETURN_IF_ERROR(Check(
      git_repository_hashfile(&saved, repository.get(), file.c_str(), GIT_OBJECT_BLOB, nullptr)));
  WEIR_ASSIGN_OR_RETURN(const std::optional<git_oid> judged, seen.BlobId(path));
  if (judged && git_oid_equal(&*judged, &saved) != 0) return {};
  if (staged != nullptr && git_oid_equal(&staged->id, &saved) != 0) return {};
  return Fail(ErrorKind::kConflict,
              "{} has changes that are not staged; stage or remove them first", path);
}

}  // namespace

Result<bool> HasConflicts(const git::Repository& repository) {
  WEIR_ASSIGN_OR_RETURN(const git::Index index, NextIndex(repository));
  return git_index_has_conflicts(index.get()) != 0;
}

Result<git::Tree> UncommittedTree(git::Repository& repository, bool saved) {
  WEIR_RETURN_IF_ERROR(KeepNewObjectsInMemory(repository));
  WEIR_ASSIGN_OR_RETURN(const git::Index index, NextIndex(repository));
  if (git_index_has_conflicts(index.get()) != 0) {
    return Fail(ErrorKind::kConflict, "some files are in conflict; see 'git status'");
  }
  WEIR_RETURN_IF_ERROR(DropIntents(index.get()));
  if (saved) WEIR_RETURN_IF_ERROR(AddSavedFiles(index.get()));
  git_oid id;
  WEIR_RETURN_IF_ERROR(Check(git_index_write_tree(&id, index.get())));
  return Make<git::Tree>(git_tree_lookup, repository.get(), &id);
}

Status StageEdits(const git::Repository& repository, const Snapshot& seen, const Edits& edits) {
  WEIR_ASSIGN_OR_RETURN(const git::Index index, NextIndex(repository));
  for (const auto& [path, content] : edits) {
    WEIR_RETURN_IF_ERROR(RequireNothingToLose(repository, seen, index.get(), path));
  }
  // New files first, so that a failure leaves a moved file twice rather than not at all.
  for (const auto& [path, content] : edits) {
    if (!content) continue;
    WEIR_RETURN_IF_ERROR(PlaceFile(repository.root(), path, content));
    WEIR_RETURN_IF_ERROR(Check(git_index_add_bypath(index.get(), path.c_str())));
  }
  for (const auto& [path, content] : edits) {
    if (content) continue;
    WEIR_RETURN_IF_ERROR(PlaceFile(repository.root(), path, content));
    WEIR_RETURN_IF_ERROR(Check(git_index_remove_bypath(index.get(), path.c_str())));
  }
  return Check(git_index_write(index.get()));
}

}  // namespace weir::store
