#include "store/store.h"

#include <algorithm>
#include <tuple>

#include "base/text.h"
#include "io/file.h"
#include "store/ids.h"
#include "store/layout.h"
#include "store/locate.h"
#include "store/metadata.h"
#include "store/snapshot.h"

namespace weir::store {
namespace {

Result<std::string> RequireText(const Json& object, std::string_view key) {
  const Json& value = object[key];
  if (!value.is_string()) return InvalidAt(object, "'{}' must be a string", key);
  return value.text();
}

Result<Subject> ToSubject(Json settings) {
  Subject subject{.mode = std::string(kDefaultMode)};
  WEIR_ASSIGN_OR_RETURN(subject.name, RequireText(settings, "subject"));
  WEIR_ASSIGN_OR_RETURN(subject.context, RequireText(settings, "context"));
  WEIR_ASSIGN_OR_RETURN(subject.platform, RequireText(settings, "platform"));
  if (settings.Find("compatibilityMode") != nullptr) {
    WEIR_ASSIGN_OR_RETURN(subject.mode, RequireText(settings, "compatibilityMode"));
  }
  for (const std::string_view key : {kArchivedVersions, kDeletedVersions}) {
    const Json& list = settings[key];
    const auto is_version = [](const Json& item) { return item.AsInt().value_or(0) > 0; };
    if (list.is_null() || (list.is_array() && std::ranges::all_of(list.items(), is_version)))
      continue;
    return InvalidAt(list, "'{}' must be a list of version numbers", key);
  }
  subject.settings = std::move(settings);
  return subject;
}

std::vector<int> VersionsIn(const Listing& listing) {
  std::vector<int> versions;
  for (const std::string& child : listing.folders) {
    if (const std::optional<int> version = VersionOfFolder(child)) versions.push_back(*version);
  }
  std::ranges::sort(versions);
  return versions;
}

Result<Subject> ReadSubject(const Snapshot& files, const std::string& folder,
                            std::vector<int> versions) {
  const std::string path = Format("{}/{}", folder, kSubjectFile);
  WEIR_ASSIGN_OR_RETURN(Json settings, files.ReadObject(path));
  WEIR_ASSIGN_OR_RETURN(Subject subject, In(path, ToSubject(std::move(settings))));
  subject.folder = folder;
  subject.versions = std::move(versions);
  return subject;
}

// A subject's folder may hold other subjects: `a.b` and `a.b.c` are both names of tables.
Status CollectSubjects(const Snapshot& files, const std::string& folder,
                       std::vector<Subject>& subjects) {
  if (folder == kIdFolder || folder == kGraphFolder) return {};
  WEIR_ASSIGN_OR_RETURN(const auto listing, files.List(folder));
  for (const std::string& child : listing.folders) {
    if (VersionOfFolder(child)) continue;
    WEIR_RETURN_IF_ERROR(CollectSubjects(files, Format("{}/{}", folder, child), subjects));
  }
  std::vector<int> versions = VersionsIn(listing);
  if (versions.empty()) return {};
  WEIR_ASSIGN_OR_RETURN(Subject subject, ReadSubject(files, folder, std::move(versions)));
  subjects.push_back(std::move(subject));
  return {};
}

std::vector<Subject> Matching(const std::vector<Subject>& subjects, const Reference& reference) {
  std::vector<Subject> matches;
  std::ranges::copy_if(subjects, std::back_inserter(matches), [&](const Subject& subject) {
    return subject.name == reference.subject &&
           subject.context == reference.context.value_or(subject.context);
  });
  return matches;
}

std::unexpected<Error> UnknownSubject(const std::vector<Subject>& subjects, Reference reference) {
  std::vector<std::string> names;
  names.reserve(subjects.size());
  for (const Subject& subject : subjects) {
    names.push_back(reference.context ? ToString({subject.context, subject.name}) : subject.name);
  }
  reference.version.reset();
  const std::string wanted = ToString(reference);
  return Fail(ErrorKind::kNotFound, "the store has no subject '{}'{}", wanted,
              DidYouMean(wanted, std::vector<std::string_view>(names.begin(), names.end())));
}

// What a version is cannot be overridden; what is said about it can.
void LayOver(const Json& settings, Json& metadata) {
  for (const auto& [key, value] : settings.members()) {
    const bool identity =
        key == "schemaId" || key == "version" || key == "schemaType" || key == "references";
    if (!identity) metadata.Set(key, value);
  }
}

}  // namespace

std::vector<int> Subject::LiveVersions() const {
  std::vector<int> live = versions;
  for (const std::string_view key : {kArchivedVersions, kDeletedVersions}) {
    for (const Json& flagged : settings[key].items()) std::erase(live, flagged.AsInt());
  }
  return live;
}

std::string Subject::DisplayName() const {
  return context == HomeContext(platform) ? name : ToString({context, name});
}

std::string Version::Label() const { return Format("{}@{}", subject.DisplayName(), number); }

std::unexpected<Error> Ambiguous(const std::vector<Subject>& candidates) {
  std::vector<std::string> names;
  names.reserve(candidates.size());
  for (const Subject& subject : candidates) {
    names.push_back(ToString({subject.context, subject.name}));
  }
  return Invalid("'{}' is in several contexts; say {}", candidates.front().name,
                 Join(names, " or "));
}

Result<Store> Store::Open(const std::filesystem::path& folder) {
  WEIR_ASSIGN_OR_RETURN(auto repository, EnclosingRepository(folder));
  WEIR_ASSIGN_OR_RETURN(auto files, Snapshot::OfHead(std::move(repository)));
  Store store(std::move(files));
  WEIR_RETURN_IF_ERROR(store.ReadConfig());
  return store;
}

Result<Config> Store::ReadConfig() const {
  Result<std::string> config = files_->Read(std::string(kConfigFile));
  if (!config && config.error().kind == ErrorKind::kNotFound) return NoStoreIn(root());
  // Settings count as soon as they are saved, so that a slip shows before it is committed.
  const std::filesystem::path saved = root() / kConfigFile;
  if (std::error_code ignored; exists(saved, ignored)) config = ReadFile(saved);
  WEIR_RETURN_IF_ERROR(config);
  return In(saved.string(), ParseConfig(*config));
}

std::filesystem::path Store::root() const { return files_->repository().root(); }

Result<std::vector<Subject>> Store::Subjects() const {
  std::vector<Subject> subjects;
  WEIR_RETURN_IF_ERROR(CollectSubjects(*files_, std::string(kSchemaRoot), subjects));
  const auto identity = [](const Subject& s) { return std::tie(s.name, s.context); };
  std::ranges::sort(subjects, {}, identity);
  if (const auto twin = std::ranges::adjacent_find(subjects, {}, identity);
      twin != subjects.end()) {
    return Invalid("{} and {} both hold the subject '{}'", twin[0].folder, twin[1].folder,
                   twin->name);
  }
  return subjects;
}

Result<std::vector<Subject>> Store::Candidates(const Reference& reference) const {
  WEIR_ASSIGN_OR_RETURN(const std::vector<Subject> subjects, Subjects());
  return Matching(subjects, reference);
}

Result<Version> Store::Resolve(const Reference& reference) const {
  WEIR_ASSIGN_OR_RETURN(const std::vector<Subject> subjects, Subjects());
  const std::vector<Subject> matches = Matching(subjects, reference);
  if (matches.empty()) return UnknownSubject(subjects, reference);
  if (matches.size() > 1) return Ambiguous(matches);
  return Read(matches.front(), reference.version.value_or(matches.front().versions.back()));
}

Result<Version> Store::Read(const Subject& subject, int number) const {
  if (!std::ranges::contains(subject.versions, number)) {
    return Fail(ErrorKind::kNotFound, "'{}' has no version {}; its latest is {}",
                subject.DisplayName(), number,
                subject.versions.empty() ? 0 : subject.versions.back());
  }
  const std::string folder = VersionFolder(subject.folder, number);
  const std::string path = Format("{}/{}", folder, kMetadataFile);
  Version version{.subject = subject, .number = number};
  WEIR_ASSIGN_OR_RETURN(version.metadata, files_->ReadObject(path));
  const Json& id = version.metadata["schemaId"];
  version.id = id.is_number() ? ParsePositive(id.text()).value_or(0) : 0;
  if (version.id == 0) return Invalid("{}: 'schemaId' must be a positive whole number", path);

  WEIR_ASSIGN_OR_RETURN(const auto type, In(path, RequireText(version.metadata, "schemaType")));
  version.format = FormatOfSchemaType(type);
  WEIR_ASSIGN_OR_RETURN(
      version.dependencies,
      In(path, ReadDependencies(version.metadata["references"], subject.context)));
  WEIR_ASSIGN_OR_RETURN(const auto file, In(path, SchemaFile(version.format)));
  version.path = Format("{}/{}", folder, file);
  WEIR_ASSIGN_OR_RETURN(const std::string bytes, files_->Read(version.path));
  WEIR_ASSIGN_OR_RETURN(version.text, In(version.path, DecodeText(bytes)));
  LayOver(subject.settings, version.metadata);
  return version;
}

Result<std::optional<Reference>> Store::FirstHolder(const Content& content) const {
  return FindHolder(*files_, content);
}

Result<IdRecord> Store::FindId(int id, std::string_view context) const {
  for (const std::string_view scope : {context, std::string_view()}) {
    Result<IdRecord> record = IdAt(IdPath(id, scope));
    if (record || record.error().kind != ErrorKind::kNotFound) return record;
  }
  return Fail(ErrorKind::kNotFound, "the store has no schema with the id {}", id);
}

Result<std::string> Store::File(const std::string& path) const { return files_->Read(path); }

Result<Json> Store::JsonFile(const std::string& path) const { return files_->ReadObject(path); }

Result<IdRecord> Store::IdAt(const std::string& path) const { return ReadIdRecord(*files_, path); }

Result<Subject> Store::SubjectAt(const std::string& folder) const {
  WEIR_ASSIGN_OR_RETURN(const Listing listing, files_->List(folder));
  return ReadSubject(*files_, folder, VersionsIn(listing));
}

Result<Listing> Store::List(const std::string& folder) const { return files_->List(folder); }

}  // namespace weir::store
