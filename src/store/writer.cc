#include "store/writer.h"

#include <algorithm>
#include <limits>

#include "base/text.h"
#include "config/config.h"
#include "store/clone.h"
#include "store/commit.h"
#include "store/git_locks.h"
#include "store/ids.h"
#include "store/layout.h"
#include "store/locate.h"
#include "store/metadata.h"
#include "store/snapshot.h"
#include "store/worktree.h"

namespace weir::store {
namespace {

std::string SettingsPath(const Subject& subject) {
  return Format("{}/{}", subject.folder, kSubjectFile);
}

// The highest number has no next, and is then found taken.
int NextVersion(const Subject& subject) {
  if (subject.versions.empty()) return 1;
  return std::min(subject.versions.back(), std::numeric_limits<int>::max() - 1) + 1;
}

// Null removes the member.
Json With(const Json& object, std::string_view key, Json value) {
  std::vector<Json::Member> members = object.members();
  if (value.is_null())
    std::erase_if(members, [&](const auto& member) { return member.key == key; });
  Json result = Json::Object(std::move(members));
  if (!value.is_null()) result.Set(key, std::move(value));
  return result;
}

// The same text whichever system saved it. A JSON string cannot hold a bare line end.
std::string WithUnixLineEnds(std::string_view text) {
  std::string clean;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text.substr(i, 2) != "\r\n") clean += text[i] == '\r' ? '\n' : text[i];
  }
  return std::string(Trim(clean)) + '\n';
}

}  // namespace

Result<Writer> Writer::Lock(const std::shared_ptr<git::Repository>& repository) {
  WEIR_RETURN_IF_ERROR(RequireNoClone(*repository));
  WEIR_ASSIGN_OR_RETURN(FileLock lock, FileLock::Acquire(repository->git_dir() / "weir.lock"));
  ClearAbandonedLocks(*repository);
  WEIR_RETURN_IF_ERROR(SettleCommit(*repository));
  if (git_repository_state(repository->get()) != GIT_REPOSITORY_STATE_NONE) {
    return Fail(ErrorKind::kConflict,
                "a merge, rebase or the like is under way in {}; finish or abort it first",
                repository->root().string());
  }
  WEIR_ASSIGN_OR_RETURN(auto files, Snapshot::OfHead(repository));
  Writer writer(std::move(lock), Store(std::move(files)));
  if (repository->is_bare()) WEIR_RETURN_IF_ERROR(writer.TurnTo(repository->HeadBranch()));
  return writer;
}

Result<Writer> Writer::Begin(const std::filesystem::path& folder, const std::string& branch) {
  // Opened first without the lock, so that a repository that is no store gets no lock file.
  WEIR_ASSIGN_OR_RETURN(const Store unlocked, Store::Open(folder));
  WEIR_ASSIGN_OR_RETURN(Writer writer, Lock(unlocked.files_->shared_repository()));
  if (!branch.empty()) WEIR_RETURN_IF_ERROR(writer.TurnTo(branch));
  WEIR_RETURN_IF_ERROR(writer.store_.ReadConfig());
  return writer;
}

Result<Writer> Writer::Sketch(const Change& change) {
  WEIR_ASSIGN_OR_RETURN(auto files, change.base.files().Committed());
  Writer writer(FileLock(), Store(std::move(files)));
  writer.aside_.emplace();
  return writer;
}

Status Writer::TurnTo(const std::string& branch, const std::string& start) {
  const std::shared_ptr<git::Repository> repository = store_.files_->shared_repository();
  const std::string reference = git::BranchRef(branch);
  WEIR_RETURN_IF_ERROR(git::CheckBranchName(branch));
  if (!repository->is_bare() && repository->HeadBranch() == branch) return {};
  const auto own = git::Make<git::Ref>(git_reference_lookup, repository->get(), reference.c_str());
  if (own && git_branch_is_checked_out(own->get()) == 1) {
    return Fail(ErrorKind::kConflict, "'{}' is checked out in another working tree; write there",
                branch);
  }
  // As `git switch` does, a branch that only the remote has goes on from there.
  std::optional<git_oid> tip = repository->Tip(reference);
  aside_ = Aside{branch, !tip};
  if (!tip) tip = repository->Tip(Remote::TrackingRef(branch));
  WEIR_ASSIGN_OR_RETURN(store_.files_,
                        Snapshot::Of(repository, tip ? tip : repository->Tip(start)));
  return {};
}

void Writer::SetAuthor(Author author) { store_.files_->SetAuthor(std::move(author)); }

Result<Change> Writer::AsChange() const {
  const Snapshot& files = *store_.files_;
  WEIR_ASSIGN_OR_RETURN(const std::shared_ptr before, files.Committed());
  WEIR_ASSIGN_OR_RETURN(const auto* identity, files.Whoami());
  Change change{.base = Store(before),
                .fork = Store(before),
                .head = store_,
                .proposed = store_,
                .saver = identity->author->email};
  change.base_commit = change.head_commit = store_.commit();
  for (const auto& [path, content] : files.pending()) {
    using enum FileChange::Kind;
    WEIR_ASSIGN_OR_RETURN(const auto committed, before->BlobId(path));
    change.files.push_back({path, !committed ? kAdded : (content ? kEdited : kRemoved)});
  }
  return change;
}

void Writer::Put(const std::string& path, std::optional<std::string> content) {
  store_.files_->Put(path, std::move(content));
}

Result<Writer::Initialized> Writer::Init(const std::filesystem::path& folder) {
  auto repository =
      folder.empty() ? EnclosingRepository({}) : git::Repository::OpenOrCreate(folder);
  if (folder.empty() && !repository && repository.error().kind == ErrorKind::kNotFound) {
    repository = git::Repository::OpenOrCreate(".");
  }
  WEIR_RETURN_IF_ERROR(repository);
  const std::filesystem::path root = (*repository)->root();
  WEIR_ASSIGN_OR_RETURN(Writer writer, Lock(*repository));
  const Result<Config> existing = writer.store_.ReadConfig();
  if (existing) return Initialized{root, false};
  if (existing.error().kind != ErrorKind::kNotFound) return std::unexpected(existing.error());

  Snapshot& files = *writer.store_.files_;
  files.Put(std::string(kConfigFile), InitialConfig());
  WEIR_ASSIGN_OR_RETURN(const auto contracts, files.List(std::string(kContractFolder)));
  if (contracts.files.empty()) files.Put("contracts/.gitkeep", "");
  WEIR_RETURN_IF_ERROR(std::move(writer).Commit("Start a Weir store"));
  return Initialized{root, true};
}

Result<Subject> Writer::NewSubject(const std::string& platform, const std::string& context,
                                   const std::string& name) const {
  const Snapshot& files = *store_.files_;
  const std::vector<std::string> names = SubjectFolders(platform, context, name);
  std::string parent;
  std::string folder(kSchemaRoot);
  for (const std::string& segment : names) {
    parent = folder;
    const std::string hashed = HashedSegment(segment, segment);
    WEIR_ASSIGN_OR_RETURN(const Listing rivals,
                          files.Namesakes(parent, {EncodeSegment(segment), hashed}));
    const std::string own = EncodeSegment(segment, rivals.folders);
    // A file of that name, such as a README, is in the way.
    folder = Format("{}/{}", parent, std::ranges::contains(rivals.files, own) ? hashed : own);
  }
  WEIR_ASSIGN_OR_RETURN(const Listing listing, files.List(folder));
  // The table `b.c` in the context `a` leads to the same folder as the table `a.b.c`.
  if (std::ranges::contains(listing.files, kSubjectFile)) {
    folder = Format("{}/{}", parent, HashedSegment(names.back(), ToString({context, name})));
  }
  // Versions whose subject.json is lost: reading the subject says so.
  if (!std::ranges::contains(listing.files, kSubjectFile) &&
      std::ranges::any_of(listing.folders,
                          [](const auto& child) { return VersionOfFolder(child).has_value(); })) {
    WEIR_RETURN_IF_ERROR(store_.SubjectAt(folder));
  }
  WEIR_ASSIGN_OR_RETURN(const Json inherited, store_.Setting({context, name}, kModeKey));
  const std::string mode(platform == kKafka && !inherited.is_null() ? inherited.text()
                                                                    : kDefaultMode);
  return Subject{.context = context,
                 .name = name,
                 .platform = platform,
                 .mode = mode,
                 .folder = folder,
                 .settings = Json::Object({{"subject", name},
                                           {"context", context},
                                           {"platform", platform},
                                           {std::string(kModeKey), mode}})};
}

Status Writer::RequireClean(const Subject& subject) const {
  if (aside_ || clean_folders_.contains(subject.folder)) return {};
  std::vector<std::string> paths = {SettingsPath(subject)};
  for (const int version : subject.versions)
    paths.push_back(VersionFolder(subject.folder, version));
  paths.push_back(VersionFolder(subject.folder, NextVersion(subject)));
  // A look at the working tree costs nearly the same for one folder as for all.
  constexpr size_t kFewFolders = 8;
  if (!edited_paths_ && clean_folders_.size() >= kFewFolders) {
    WEIR_ASSIGN_OR_RETURN(edited_paths_, EditedPaths(*store_.files_, {std::string(kSchemaRoot)}));
  }
  WEIR_RETURN_IF_ERROR(edited_paths_ ? RequireNoneOf(*edited_paths_, paths)
                                     : RequireNoEdits(*store_.files_, paths));
  clean_folders_.insert(subject.folder);
  return {};
}

void Writer::SetMode(Subject& subject, std::string_view mode) {
  subject.mode = mode;
  SetSetting(subject, kModeKey, mode);
}

void Writer::SetSetting(Subject& subject, std::string_view key, Json value) {
  if (subject.settings[key] == value) return;
  subject.settings = With(subject.settings, key, std::move(value));
  if (!subject.versions.empty()) {
    store_.files_->Put(SettingsPath(subject), ToPrettyJson(subject.settings));
  }
}

Status Writer::SetSetting(const Scope& scope, std::string_view key, Json value) {
  WEIR_ASSIGN_OR_RETURN(const Json before, store_.SettingsOf(scope));
  if (before[key] == value) return {};
  const Json after = With(before, key, std::move(value));
  const std::string path(kRegistryFile);
  const Json file = store_.JsonFile(path).value_or(Json::Object());
  Put(path, ToPrettyJson(With(file, scope.Key(), after.members().empty() ? Json() : after)));
  return {};
}

Result<Version> Writer::Append(Subject& subject, const NewVersion& version) {
  Snapshot& files = *store_.files_;
  const int number = version.number.value_or(NextVersion(subject));
  if (number < 1) return Invalid("{} is not a version: they count from 1", number);
  if (std::ranges::contains(subject.versions, number)) {
    return Fail(ErrorKind::kConflict, "'{}' has a version {} already", subject.DisplayName(),
                number);
  }
  WEIR_ASSIGN_OR_RETURN(const std::string_view file, SchemaFile(version.format));
  WEIR_ASSIGN_OR_RETURN(const auto* identity, files.Whoami());
  WEIR_ASSIGN_OR_RETURN(const int id, TakeId(version, {subject.context, subject.name, number}));

  const Json metadata = NewMetadata(subject,
                                    {.id = id,
                                     .number = number,
                                     .format = version.format,
                                     .dependencies = version.dependencies,
                                     .author = identity->author->email,
                                     .seconds = identity->author->when.time},
                                    version.metadata);
  const std::string folder = VersionFolder(subject.folder, number);
  for (const auto& [format, text] : version.derived) {
    files.Put(Format("{}/{}", folder, *SchemaFile(format)), text);
  }
  files.Put(Format("{}/{}", folder, file), WithUnixLineEnds(version.text));
  files.Put(Format("{}/{}", folder, kMetadataFile), ToPrettyJson(metadata));
  if (subject.versions.empty()) files.Put(SettingsPath(subject), ToPrettyJson(subject.settings));
  subject.versions.insert(std::ranges::upper_bound(subject.versions, number), number);
  return store_.Read(subject, number);
}

Result<std::optional<std::string>> Writer::Commit(const std::string& message,
                                                  const FaultHook& hook) && {
  const FileLock held = std::move(lock_);
  if (store_.files_->pending().empty()) return std::nullopt;
  if (aside_) return CommitAside(*store_.files_, *aside_, message);
  return CommitPending(*store_.files_, message, hook ? hook : [] { return Status(); });
}

}  // namespace weir::store
