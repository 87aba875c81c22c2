// Global schema ids. Each has a file that names its first holder and the hash of its content, so
// that two branches which take the same id conflict in Git. Private to this folder.
#pragma once

#include <string>

#include "store/reference.h"
#include "store/snapshot.h"

namespace weir::store {

inline constexpr int kFirstId = 10001;

// The id of the content with `hash`. Content that is new takes the next id, in `holder`'s name.
Result<int> AssignId(Snapshot& files, const std::string& hash, const Reference& holder);

}  // namespace weir::store
