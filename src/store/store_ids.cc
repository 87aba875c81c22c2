// What Store finds by id and by content.
#include <algorithm>

#include "store/ids.h"
#include "store/layout.h"
#include "store/snapshot.h"
#include "store/store.h"

namespace weir::store {

Result<IdRecord> Store::FindId(int id, std::string_view context) const {
  return store::FindId(*files_, id, context);
}

Result<std::vector<IdRecord>> Store::IdsOf(std::string_view hash,
                                           std::optional<std::string_view> context) const {
  return store::IdsOf(*files_, hash, context);
}

Result<std::optional<Reference>> Store::FirstHolder(const Content& content,
                                                    std::optional<std::string_view> context) const {
  WEIR_ASSIGN_OR_RETURN(const auto records, IdsOf(ContentHash(content), context));
  return records.empty() ? std::nullopt : std::optional(records.front().holder);
}

Result<std::vector<Version>> Store::VersionsWithKey(std::string_view key) const {
  std::vector<Version> versions;
  WEIR_ASSIGN_OR_RETURN(const auto paths, files_->Search(Table::kVersions, key));
  for (const std::string& path : paths) {
    const std::filesystem::path folder = std::filesystem::path(path).parent_path();
    const std::optional<int> number = VersionOfFolder(folder.filename().string());
    if (!number) continue;
    WEIR_ASSIGN_OR_RETURN(const Subject subject, SubjectAt(folder.parent_path().string()));
    WEIR_ASSIGN_OR_RETURN(versions.emplace_back(), Read(subject, *number));
  }
  std::ranges::sort(versions, {}, [](const Version& version) {
    return std::tie(version.subject.context, version.subject.name, version.number);
  });
  return versions;
}

Result<std::vector<Version>> Store::Holders(const IdRecord& id) const {
  WEIR_ASSIGN_OR_RETURN(std::vector<Version> found, VersionsWithKey(IdKey(id.id())));
  std::vector<Version> holders;
  for (Version& version : found) {
    if (version.id != id.id()) continue;
    WEIR_ASSIGN_OR_RETURN(const IdRecord own, FindId(version.id, version.subject.context));
    if (own.path == id.path) holders.push_back(std::move(version));
  }
  return holders;
}

Result<std::vector<Version>> Store::Referrers(const Reference& target) const {
  WEIR_ASSIGN_OR_RETURN(std::vector<Version> found, VersionsWithKey(ReferenceKey(target)));
  std::erase_if(found, [&](const Version& version) {
    return !std::ranges::contains(version.dependencies, target, &Dependency::target);
  });
  return found;
}

}  // namespace weir::store
