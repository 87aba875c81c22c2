// Which commits a change lies between. Private to this folder.
#pragma once

#include <optional>
#include <string>

#include "store/git.h"

namespace weir::store {

// Each is absent in a repository without commits.
struct Sides {
  std::optional<git_oid> base;
  std::optional<git_oid> fork;
  std::optional<git_oid> head;
  bool is_stopped = false;
};

// See ChangeRequest. With `uncommitted`, what a merge under way brings in counts as the head's.
Result<Sides> FindSides(const git::Repository& repository, const std::string& base,
                        const std::string& head, bool uncommitted);

}  // namespace weir::store
