// What a schema file takes from other files, and failing those from the store.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "formats/formats.h"
#include "formats/id_index.h"
#include "hub/stored_imports.h"

namespace weir::hub {

struct ImportPlaces {
  std::vector<std::filesystem::path> folders;  // -I
  // Called once at most, when the files have failed. kNotFound if there is no store.
  std::function<Result<store::Store>()> open_store;
  std::string context = std::string(store::kDefaultContext);
};

// An imported file's name is a path to it, or a stored version's label.
class FileImports : public Importer {
 public:
  // `file` is the schema that is being read. Fails if one of the folders is none.
  static Result<FileImports> For(const std::filesystem::path& file, ImportPlaces places);

  Result<ImportedFile> ByPath(std::string_view path, std::string_view from) override;
  Result<ImportedFile> ById(std::string_view id) override;

  // Null unless the imported file of that name came from the store.
  const store::Version* Stored(std::string_view file) const;

 private:
  FileImports(std::filesystem::path file, ImportPlaces places);

  std::vector<std::filesystem::path> Roots(std::string_view path, std::string_view from) const;
  Result<ImportedFile> Read(const std::filesystem::path& file);
  const IdIndex& Index(size_t place);
  Result<ImportedFile> FromStore(std::string_view name);

  std::filesystem::path file_;
  ImportPlaces places_;
  std::map<std::filesystem::path, std::string> names_;  // by canonical path
  std::vector<IdIndex> indexes_;                        // of each folder, then of the file's own
  std::optional<Result<StoredImports>> stored_;
};

}  // namespace weir::hub
