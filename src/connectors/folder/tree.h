// The files of a folder that may be schemas, and what they take from each other.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "formats/common/input.h"
#include "formats/id_index.h"

namespace weir::connectors::folder {

// Paths start at the folder. Nothing outside it is read, through a link or a `$ref`.
class Tree : public Importer {
 public:
  // Passes over what is hidden, node_modules, and any store.
  static Result<Tree> Of(const std::filesystem::path& root);

  const std::set<std::string>& files() const { return files_; }
  Result<std::string> Read(const std::string& file) const;

  Result<ImportedFile> ByPath(std::string_view path, std::string_view from) override;
  Result<ImportedFile> ById(std::string_view id) override;

  // What `file` has asked for by path so far: the file, by the path as it was written.
  const std::map<std::string, std::string>& ImportsOf(const std::string& file) {
    return imports_[file];
  }
  // How many files were asked for so far.
  size_t requests() const { return requests_; }

 private:
  Result<ImportedFile> Give(const std::string& file);

  std::filesystem::path root_;
  std::set<std::string> files_;
  std::optional<IdIndex> ids_;
  std::map<std::string, std::map<std::string, std::string>> imports_;
  size_t requests_ = 0;
};

// False for the package.json and the queries that lie among schemas. A broken file may be one.
bool MayBeSchema(const std::string& file, std::string_view bytes);

}  // namespace weir::connectors::folder
