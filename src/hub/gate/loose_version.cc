#include "hub/gate/loose_version.h"

#include <algorithm>
#include <ranges>

#include "base/text.h"
#include "hub/gate/docket.h"
#include "hub/stored_imports.h"
#include "store/layout.h"
#include "store/metadata.h"

namespace weir::hub::gate {
namespace {

Result<store::Subject> SubjectOfFolder(const std::string& folder) {
  std::vector<std::string> names;
  for (const auto segment : std::views::split(folder, '/') | std::views::drop(1)) {
    names.push_back(store::DecodeSegment(std::string_view(segment)).value_or(""));
  }
  const bool is_kafka = !names.empty() && names[0] == store::kKafka;
  if (std::ranges::contains(names, "") || (is_kafka ? names.size() != 3 : names.size() < 2)) {
    return Invalid("{}: the folder does not tell the subject's name; use 'weir add'", folder);
  }
  store::Subject subject{.context = names[is_kafka ? 1 : 0],
                         .name = Join(std::span(names).subspan(is_kafka ? 2 : 1), "."),
                         .platform = names[0],
                         .mode = std::string(store::kDefaultMode),
                         .folder = folder};
  subject.settings = Json::Object({{"subject", subject.name},
                                   {"context", subject.context},
                                   {"platform", subject.platform},
                                   {"compatibilityMode", subject.mode}});
  return subject;
}

// Pins what a schema asks for that its metadata does not list.
class PinningImports : public Importer {
 public:
  PinningImports(const store::Store& store, store::Version version,
                 std::vector<store::Dependency>& dependencies)
      : stored_(store),
        context_(version.subject.context),
        dependencies_(dependencies),
        own_name_(stored_.Admit(std::move(version)).name) {}

  const std::string& own_name() const { return own_name_; }

  Result<ImportedFile> ByPath(std::string_view path, std::string_view from) override {
    return OrPin(stored_.ByPath(path, from), path);
  }
  Result<ImportedFile> ById(std::string_view id) override { return OrPin(stored_.ById(id), id); }

 private:
  Result<ImportedFile> OrPin(Result<ImportedFile> listed, std::string_view name) {
    if (listed || listed.error().kind != ErrorKind::kNotFound) return listed;
    WEIR_ASSIGN_OR_RETURN(ImportedFile file, stored_.Search(name, context_));
    const store::Version& found = *stored_.Admitted(file.name);
    const auto place = std::ranges::lower_bound(dependencies_, name, {}, &store::Dependency::name);
    if (place == dependencies_.end() || place->name != name) {
      dependencies_.insert(place,
                           {std::string(name), {context_, found.subject.name, found.number}});
    }
    return file;
  }

  StoredImports stored_;
  std::string context_;
  std::vector<store::Dependency>& dependencies_;
  std::string own_name_;
};

}  // namespace

Result<LooseVersion> LooseVersion::Read(const store::Store& store,
                                        const std::string& subject_folder, int number) {
  LooseVersion version{.number = number};
  Result<store::Subject> subject = store.SubjectAt(subject_folder);
  const bool is_unnamed = !subject && subject.error().kind == ErrorKind::kNotFound;
  WEIR_ASSIGN_OR_RETURN(version.subject, is_unnamed ? SubjectOfFolder(subject_folder) : subject);
  version.subject.versions.clear();

  const std::string folder = version.PathOf("");
  WEIR_ASSIGN_OR_RETURN(const auto paths, FilesUnder(store, folder));
  std::vector<std::string> names;
  for (const std::string& path : paths) {
    names.push_back(path.substr(folder.size() + 1));
    WEIR_ASSIGN_OR_RETURN(version.files[names.back()], store.File(path));
  }
  version.format = store::FormatOfFiles(names);
  if (version.format.empty()) {
    return Invalid("{}: it has no schema.avsc, schema.proto or the like", folder);
  }
  if (!std::ranges::contains(names, store::kMetadataFile)) return version;
  const std::string file = version.PathOf(store::kMetadataFile);
  WEIR_ASSIGN_OR_RETURN(version.metadata, store.JsonFile(file));
  version.id = store::ParsePositive(version.metadata["schemaId"].text()).value_or(0);
  WEIR_ASSIGN_OR_RETURN(
      version.dependencies,
      In(file, store::ReadDependencies(version.metadata["references"], version.subject.context)));
  return version;
}

Result<Document> LooseVersion::Parse(const store::Store& store) {
  const std::string name(*store::SchemaFile(format));
  // No stored version has the number 0, so it is not taken for the base's namesake.
  PinningImports imports(store, {.subject = subject, .dependencies = dependencies}, dependencies);
  return In(PathOf(name), ReadSchema(files.at(name), {.format = ParseFormatName(format),
                                                      .file_name = imports.own_name(),
                                                      .importer = &imports}));
}

Json LooseVersion::MetadataOver(const Json& fresh) const {
  Json merged = fresh;
  // Only an import records what it broke: anything else is the gate's to refuse.
  merged.Set("breakingChanges", Json::Array());
  const Json own = MembersExcept(metadata, {"schemaId", "subject", "version", "context", "platform",
                                            "schemaType", "references", "avroLosses"});
  for (const auto& [key, value] : own.members()) merged.Set(key, value);
  return merged;
}

std::string LooseVersion::Label() const { return Format("{}@{}", subject.DisplayName(), number); }

std::string LooseVersion::PathOf(std::string_view name) const {
  return Format("{}{}{}", store::VersionFolder(subject.folder, number), name.empty() ? "" : "/",
                name);
}

}  // namespace weir::hub::gate
