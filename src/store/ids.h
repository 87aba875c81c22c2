// Global schema ids. Each has a file that names its first holder and the hash of its content, so
// that two branches which take the same id conflict in Git. Private to this folder.
#pragma once

#include <string>

#include "store/reference.h"
#include "store/snapshot.h"
#include "store/store.h"

namespace weir::store {

inline constexpr int kFirstId = 10001;

// Content that is new takes the next id, in `holder`'s name.
Result<int> AssignId(Snapshot& files, const Content& content, const Reference& holder);

Result<std::optional<Reference>> FindHolder(const Snapshot& files, const Content& content);

// kNotFound if there is no such file.
Result<IdRecord> ReadIdRecord(const Snapshot& files, const std::string& path);
std::string IdRecordText(const IdRecord& record);

}  // namespace weir::store
