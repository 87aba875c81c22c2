#include "store/tree_diff.h"

#include <algorithm>

#include "base/limits.h"
#include "store/layout.h"

namespace weir::store {
namespace {

bool IsFolder(const git_tree_entry* entry) {
  return entry != nullptr && git_tree_entry_type(entry) == GIT_OBJECT_TREE;
}

bool IsIrregular(const git_tree_entry* entry) {
  return entry != nullptr && (git_tree_entry_filemode(entry) == GIT_FILEMODE_LINK ||
                              git_tree_entry_filemode(entry) == GIT_FILEMODE_COMMIT);
}

std::optional<git_oid> FileId(const git_tree_entry* entry) {
  if (entry == nullptr || IsFolder(entry)) return std::nullopt;
  return *git_tree_entry_id(entry);
}

const git_tree_entry* Named(const git_tree* tree, const char* name) {
  return tree != nullptr ? git_tree_entry_byname(tree, name) : nullptr;
}

class Differ {
 public:
  explicit Differ(const git::Repository& repository) : repository_(repository) {}

  Status Folders(const git_tree* before, const git_tree* after, const std::string& prefix) {
    if (std::ranges::count(prefix, '/') > static_cast<int>(kMaxNesting)) {
      return Fail(ErrorKind::kLimit, "{}: folders nested beyond the limit of {} levels", prefix,
                  kMaxNesting);
    }
    for (size_t i = 0; after != nullptr && i < git_tree_entrycount(after); ++i) {
      const git_tree_entry* entry = git_tree_entry_byindex(after, i);
      WEIR_RETURN_IF_ERROR(Entries(Named(before, git_tree_entry_name(entry)), entry, prefix));
    }
    for (size_t i = 0; before != nullptr && i < git_tree_entrycount(before); ++i) {
      const git_tree_entry* entry = git_tree_entry_byindex(before, i);
      if (Named(after, git_tree_entry_name(entry)) != nullptr) continue;
      WEIR_RETURN_IF_ERROR(Entries(entry, nullptr, prefix));
    }
    return {};
  }

  std::vector<TreeEdit> edits;

 private:
  Status Entries(const git_tree_entry* before, const git_tree_entry* after,
                 const std::string& prefix) {
    if (before != nullptr && after != nullptr && IsIrregular(before) == IsIrregular(after) &&
        git_oid_equal(git_tree_entry_id(before), git_tree_entry_id(after)) != 0) {
      return {};
    }
    const std::string path = prefix + git_tree_entry_name(after != nullptr ? after : before);
    if (prefix.empty() && !std::ranges::contains(kStoreRoots, path)) return {};
    if (FileId(before) || FileId(after)) {
      edits.push_back({path, FileId(before), FileId(after), IsIrregular(after)});
    }
    if (!IsFolder(before) && !IsFolder(after)) return {};
    WEIR_ASSIGN_OR_RETURN(const git::Tree old_folder, In(path, Open(before)));
    WEIR_ASSIGN_OR_RETURN(const git::Tree new_folder, In(path, Open(after)));
    return Folders(old_folder.get(), new_folder.get(), path + '/');
  }

  Result<git::Tree> Open(const git_tree_entry* entry) const {
    if (!IsFolder(entry)) return git::Tree();
    return git::Make<git::Tree>(git_tree_lookup, repository_.get(), git_tree_entry_id(entry));
  }

  const git::Repository& repository_;
};

}  // namespace

Result<std::vector<TreeEdit>> DiffTrees(const git::Repository& repository, const git_tree* before,
                                        const git_tree* after) {
  Differ differ(repository);
  WEIR_RETURN_IF_ERROR(differ.Folders(before, after, ""));
  std::ranges::sort(differ.edits, {}, &TreeEdit::path);
  return std::move(differ.edits);
}

}  // namespace weir::store
