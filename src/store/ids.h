// Schema ids. Each has a file that names its first holder and the hash of its content, so that two
// branches which take the same id conflict in Git. Private to this folder.
//
// An id is global, unless it was imported into a named context. There it hides the global id of the
// same number, which that context then never uses. A new id is above all others of either kind.
#pragma once

#include <string>
#include <vector>

#include "store/reference.h"
#include "store/snapshot.h"
#include "store/store.h"

namespace weir::store {

inline constexpr int kFirstId = 10001;

// Content that has no id in `holder`'s context takes the next, in `holder`'s name.
Result<int> AssignId(Snapshot& files, const Content& content, const Reference& holder);

// The first of the next `count` ids.
Result<int> NextId(const Snapshot& files, int count = 1);

// The id that `path` stands for, or 0.
int IdOfPath(std::string_view path);

// kNotFound if there is no such file.
Result<IdRecord> ReadIdRecord(const Snapshot& files, const std::string& path);
std::string IdRecordText(const IdRecord& record);

// See the functions of Store that have these names.
Result<IdRecord> FindId(const Snapshot& files, int id, std::string_view context);
Result<std::vector<IdRecord>> IdsOf(const Snapshot& files, std::string_view hash,
                                    std::optional<std::string_view> context);

}  // namespace weir::store
