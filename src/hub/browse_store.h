// Making a store and looking into it. An empty `store` means the enclosing repository.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "store/store.h"
#include "store/writer.h"

namespace weir::hub {

Result<store::Writer::Initialized> InitStore(const std::filesystem::path& store);

// The latest version of each subject, by name.
Result<std::vector<store::Version>> ListSubjects(const std::filesystem::path& store);

// `reference` is `[:.context:]subject[@version]`.
Result<store::Version> FindVersion(const std::filesystem::path& store, std::string_view reference);

// The version that first held a global id, even if it is archived.
Result<store::Version> FindVersionById(const std::filesystem::path& store, int id);

}  // namespace weir::hub
