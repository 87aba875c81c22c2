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
  if (settings.Find(kModeKey) != nullptr) {
    WEIR_ASSIGN_OR_RETURN(subject.mode, RequireText(settings, kModeKey));
  }
  for (const std::string_view key : {kArchivedVersions, kDeletedVersions, kPurgedVersions}) {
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

Result<Json> FindSetting(const Snapshot& files, const Scope& narrowest, std::string_view key) {
  for (const Scope& scope : narrowest.AndWider()) {
    WEIR_ASSIGN_OR_RETURN(const Json settings, files.SettingsOf(scope));
    if (!settings[key].is_null()) return settings[key];
  }
  return Json();
}

std::string FolderOf(const std::string& path) { return path.substr(0, path.rfind('/')); }

Result<Subject> ReadSubject(const Snapshot& files, const std::string& folder,
                            std::vector<int> versions) {
  const std::string path = Format("{}/{}", folder, kSubjectFile);
  WEIR_ASSIGN_OR_RETURN(Json settings, files.ReadObject(path));
  WEIR_ASSIGN_OR_RETURN(Subject subject, In(path, ToSubject(std::move(settings))));
  subject.folder = folder;
  subject.versions = std::move(versions);
  if (subject.platform == kKafka && subject.settings.Find(kModeKey) == nullptr) {
    WEIR_ASSIGN_OR_RETURN(const Json mode,
                          FindSetting(files, {subject.context, subject.name}, kModeKey));
    if (!mode.is_null()) subject.mode = mode.text();
  }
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

Result<std::vector<Subject>> SortedWithoutTwins(std::vector<Subject> subjects) {
  const auto identity = [](const Subject& s) { return std::tie(s.name, s.context); };
  std::ranges::sort(subjects, {}, identity);
  const auto twin = std::ranges::adjacent_find(subjects, {}, identity);
  if (twin == subjects.end()) return subjects;
  return Invalid("{} and {} both hold the subject '{}'", twin[0].folder, twin[1].folder,
                 twin->name);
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
  std::set<int64_t> flagged;
  for (const std::string_view key : {kArchivedVersions, kDeletedVersions}) {
    for (const Json& version : settings[key].items()) flagged.insert(version.AsInt().value_or(0));
  }
  std::vector<int> live = versions;
  std::erase_if(live, [&](int version) { return flagged.contains(version); });
  return live;
}

bool Subject::Has(std::string_view flag, int version) const {
  return std::ranges::contains(settings[flag].items(), Json(version));
}

int Subject::Latest() const {
  const auto kept = std::ranges::find_last_if(
      versions, [&](int version) { return !Has(kDeletedVersions, version); });
  return kept.empty() ? versions.back() : kept.front();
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

std::filesystem::path Store::private_folder() const { return files_->repository().common_dir(); }

Result<std::vector<Subject>> Store::Subjects(std::string_view platform) const {
  std::vector<Subject> subjects;
  std::string folder(kSchemaRoot);
  if (!platform.empty()) folder += '/' + EncodeSegment(platform);
  WEIR_RETURN_IF_ERROR(CollectSubjects(*files_, folder, subjects));
  return SortedWithoutTwins(std::move(subjects));
}

Result<std::vector<Subject>> Store::Candidates(const Reference& reference) const {
  std::vector<Subject> matches;
  WEIR_ASSIGN_OR_RETURN(auto paths, files_->Search(Table::kSubjects, NameKey(reference.subject)));
  if (paths.empty()) {
    // One that cannot be read may be the one that is meant, and reading it says why not.
    WEIR_ASSIGN_OR_RETURN(paths, files_->Search(Table::kSubjects, kUnreadableKey));
  }
  for (const std::string& path : paths) {
    WEIR_ASSIGN_OR_RETURN(const Listing listing, files_->List(FolderOf(path)));
    std::vector<int> versions = VersionsIn(listing);
    if (versions.empty()) continue;
    WEIR_ASSIGN_OR_RETURN(Subject subject,
                          ReadSubject(*files_, FolderOf(path), std::move(versions)));
    if (subject.name == reference.subject &&
        subject.context == reference.context.value_or(subject.context)) {
      matches.push_back(std::move(subject));
    }
  }
  return SortedWithoutTwins(std::move(matches));
}

Result<Version> Store::Resolve(const Reference& reference) const {
  WEIR_ASSIGN_OR_RETURN(const std::vector<Subject> matches, Candidates(reference));
  if (matches.empty()) {
    WEIR_ASSIGN_OR_RETURN(const std::vector<Subject> subjects, Subjects());
    return UnknownSubject(subjects, reference);
  }
  if (matches.size() > 1) return Ambiguous(matches);
  return Read(matches.front(), reference.version.value_or(matches.front().Latest()));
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
  version.metadata.Set(kModeKey, subject.mode);
  return version;
}

Result<Json> Store::SettingsOf(const Scope& scope) const { return files_->SettingsOf(scope); }

Result<Json> Store::Setting(const Scope& scope, std::string_view key) const {
  return FindSetting(*files_, scope, key);
}

std::string Store::commit() const {
  return files_->commit() != nullptr ? git_oid_tostr_s(git_commit_id(files_->commit())) : "";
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
