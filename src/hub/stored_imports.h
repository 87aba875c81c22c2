// What schemas take from the store.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "formats/formats.h"
#include "formats/id_index.h"
#include "store/store.h"

namespace weir::hub {

// As an Importer it gives only the versions that stored schemas were added with, so that a stored
// schema means the same for ever.
class StoredImports : public Importer {
 public:
  explicit StoredImports(store::Store store) : store_(std::move(store)) {}

  // From now on, what `version` refers to is found.
  ImportedFile Admit(store::Version version);
  // Null unless `file` is the name of an admitted version.
  const store::Version* Admitted(std::string_view file) const;

  Result<ImportedFile> ByPath(std::string_view path, std::string_view from) override;
  Result<ImportedFile> ById(std::string_view id) override;

  // For a schema that is not stored: the latest version of the subject in `context` that is called
  // `name`, defines it, or is known to other schemas by it.
  Result<ImportedFile> Search(std::string_view name, const std::string& context);

 private:
  struct Catalog {
    IdIndex ids;
    std::map<std::string, std::string, std::less<>> known_as;
  };

  Result<ImportedFile> Fetch(const store::Reference& reference);
  Result<Catalog> ReadCatalog(const std::string& context) const;

  store::Store store_;
  std::map<std::string, store::Version, std::less<>> admitted_;
  std::map<std::string, store::Reference, std::less<>> pinned_;
  std::optional<Catalog> catalog_;
};

Result<Document> ReadStored(const store::Store& store, const store::Version& version);

// The subject that holds what a schema calls `name`, unless someone chose another: "common/a.json"
// for "../common/a.json".
std::string SubjectOfImport(std::string_view name);

std::unexpected<Error> ImportNotFound(std::string_view name);

}  // namespace weir::hub
