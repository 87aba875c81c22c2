#include "hub/stored_imports.h"

#include <algorithm>

#include "formats/protobuf/implied_files.h"
#include "store/layout.h"

namespace weir::hub {

ImportedFile StoredImports::Admit(store::Version version) {
  for (const auto& [name, target] : version.dependencies) pinned_.emplace(name, target);
  ImportedFile file{version.Label(), version.text};
  admitted_.emplace(file.name, std::move(version));
  return file;
}

const store::Version* StoredImports::Admitted(std::string_view file) const {
  const auto found = admitted_.find(file);
  return found == admitted_.end() ? nullptr : &found->second;
}

Result<ImportedFile> StoredImports::ByPath(std::string_view path, std::string_view from) {
  if (const store::Version* asker = Admitted(from)) {
    const auto found = std::ranges::find(asker->dependencies, path, &store::Dependency::name);
    if (found != asker->dependencies.end()) return Fetch(found->target);
  }
  if (auto implied = protobuf::ImpliedFile(path); implied && !pinned_.contains(path)) {
    return ImportedFile{std::string(path), *std::move(implied)};
  }
  return ById(path);
}

Result<ImportedFile> StoredImports::ById(std::string_view id) {
  const auto found = pinned_.find(id);
  if (found == pinned_.end()) return ImportNotFound(id);
  return Fetch(found->second);
}

Result<ImportedFile> StoredImports::Search(std::string_view name, const std::string& context) {
  Result<ImportedFile> named = Fetch({context, SubjectOfImport(name)});
  if (named || named.error().kind != ErrorKind::kNotFound) return named;
  if (!catalog_) {
    WEIR_ASSIGN_OR_RETURN(catalog_, ReadCatalog(context));
  }
  WEIR_ASSIGN_OR_RETURN(const std::string* subject, catalog_->ids.Find(name));
  if (subject != nullptr) return Fetch({context, *subject});
  const auto known = catalog_->known_as.find(name);
  if (known == catalog_->known_as.end()) return ImportNotFound(name);
  return Fetch({context, known->second});
}

Result<ImportedFile> StoredImports::Fetch(const store::Reference& reference) {
  WEIR_ASSIGN_OR_RETURN(store::Version version, store_.Resolve(reference));
  return Admit(std::move(version));
}

Result<StoredImports::Catalog> StoredImports::ReadCatalog(const std::string& context) const {
  Catalog catalog;
  WEIR_ASSIGN_OR_RETURN(const std::vector<store::Subject> subjects, store_.Subjects());
  for (const store::Subject& subject : subjects) {
    if (subject.context != context || subject.platform != store::kKafka) continue;
    WEIR_ASSIGN_OR_RETURN(const store::Version latest, store_.Read(subject, subject.Latest()));
    if (const Result<Json> tree = ParseJson(latest.text, {.allow_comments = true})) {
      catalog.ids.Add(subject.name, *tree);
    }
    for (const auto& [name, target] : latest.dependencies) {
      if (target.context == context) catalog.known_as.emplace(name, target.subject);
    }
  }
  return catalog;
}

Result<Document> ReadStored(const store::Store& store, const store::Version& version) {
  StoredImports imports(store);
  return In(version.path, ReadSchema(version.text, {.format = ParseFormatName(version.format),
                                                    .file_name = imports.Admit(version).name,
                                                    .importer = &imports}));
}

std::string SubjectOfImport(std::string_view name) {
  while (name.starts_with("./") || name.starts_with("../")) name.remove_prefix(name.find('/') + 1);
  return std::string(name);
}

std::unexpected<Error> ImportNotFound(std::string_view name) {
  return Fail(ErrorKind::kNotFound, "{} was not found", name);
}

}  // namespace weir::hub
