#include "hub/gate/docket.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "hub/observations/flows.h"
#include "store/layout.h"

namespace weir::hub::gate {
namespace {

bool IsUnder(std::string_view path, std::string_view folder) {
  return path.starts_with(folder) && path.substr(folder.size()).starts_with('/');
}

std::string_view Parent(std::string_view path) { return path.substr(0, path.rfind('/')); }

bool LooksStored(std::string_view name) {
  const std::string lower = ToLower(name);
  return lower.starts_with("schema.") || lower.ends_with(".avsc") || lower.ends_with(".proto") ||
         lower == store::kMetadataFile || lower == store::kSubjectFile;
}

void SortContractFile(const store::FileChange& file, Docket& docket) {
  const std::string name = ToLower(FileName(file.path));
  if (Parent(file.path) == store::kContractFolder && file.path.ends_with(kContractSuffix)) {
    docket.contracts.push_back(file);
  } else if (name.ends_with(".yaml") || name.ends_with(".yml")) {
    docket.strays.push_back(file);
  }
}

void SortSubjectFile(const store::FileChange& file, Docket& docket) {
  const std::string& path = file.path;
  for (size_t slash = path.find('/'); path.find('/', slash + 1) != std::string::npos;) {
    const size_t next = path.find('/', slash + 1);
    if (const auto version = store::VersionOfFolder(path.substr(slash + 1, next - slash - 1))) {
      docket.subjects[path.substr(0, slash)].versions[*version].push_back(file);
      return;
    }
    slash = next;
  }
  if (FileName(path) == store::kSubjectFile) {
    docket.subjects[std::string(Parent(path))].settings = file;
  } else if (LooksStored(FileName(path))) {
    docket.strays.push_back(file);
  }
}

}  // namespace

Docket Docket::Of(const std::vector<store::FileChange>& files) {
  Docket docket;
  for (const store::FileChange& file : files) {
    if (file.irregular) {
      docket.strays.push_back(file);
    } else if (file.path == kConfigFile) {
      docket.settings = file;
    } else if (file.path == store::kRegistryFile) {
      docket.registry = file;
    } else if (file.path == kLineageFile) {
      docket.lineage = file;
    } else if (IsUnder(file.path, store::kContractFolder)) {
      SortContractFile(file, docket);
    } else if (IsUnder(file.path, store::kReservedIdFolder)) {
      if (file.clashes || file.kind != store::FileChange::Kind::kAdded) docket.ids.push_back(file);
    } else if (IsUnder(file.path, store::kIdFolder)) {
      if (store::ParsePositive(FileName(file.path))) docket.ids.push_back(file);
    } else if (IsUnder(file.path, store::kSchemaRoot) && !IsUnder(file.path, store::kGraphFolder)) {
      SortSubjectFile(file, docket);
    }
  }
  return docket;
}

Result<std::vector<std::string>> FilesUnder(const store::Store& store, const std::string& folder) {
  std::vector<std::string> paths;
  for (std::vector<std::string> open = {folder}; !open.empty();) {
    const std::string parent = std::move(open.back());
    open.pop_back();
    WEIR_ASSIGN_OR_RETURN(const store::Listing listing, store.List(parent));
    for (const std::string& name : listing.files) paths.push_back(Format("{}/{}", parent, name));
    for (const std::string& name : listing.folders) open.push_back(Format("{}/{}", parent, name));
  }
  std::ranges::sort(paths);
  return paths;
}

std::string_view FileName(std::string_view path) { return path.substr(path.rfind('/') + 1); }

Result<bool> HasVersion(const store::Store& store, const std::string& subject_folder, int number) {
  WEIR_ASSIGN_OR_RETURN(const auto listing,
                        store.List(store::VersionFolder(subject_folder, number)));
  return !listing.files.empty() || !listing.folders.empty();
}

}  // namespace weir::hub::gate
