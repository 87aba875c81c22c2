// Private to this folder.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "store/git.h"

namespace weir::store {

struct TreeEdit {
  std::string path;
  std::optional<git_oid> before;
  std::optional<git_oid> after;
  bool irregular = false;  // it is now a link or a submodule
};

// The store's files that differ, by path. Either tree may be null. Unlike libgit2's diff it never
// opens a folder that is equal on both sides, so it takes time for the edits and not for the store.
Result<std::vector<TreeEdit>> DiffTrees(const git::Repository& repository, const git_tree* before,
                                        const git_tree* after);

}  // namespace weir::store
