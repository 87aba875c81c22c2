#include "store/snapshot.h"

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"
#include "store/layout.h"

namespace weir::store {
namespace {

std::optional<git_oid> IdOf(const git_commit* commit) {
  return commit != nullptr ? std::optional(*git_commit_id(commit)) : std::nullopt;
}

// Git's commit header has no way to hold these.
std::string FitForSignature(std::string text) {
  std::erase_if(text, [](unsigned char c) { return c < ' ' || c == '<' || c == '>'; });
  return std::string(Trim(text));
}

}  // namespace

std::optional<git_oid> Snapshot::id() const { return IdOf(commit()); }

Result<std::unique_ptr<Snapshot>> Snapshot::OfHead(std::shared_ptr<git::Repository> repository) {
  WEIR_ASSIGN_OR_RETURN(const git::Commit head, repository->Head());
  return Of(std::move(repository), IdOf(head.get()));
}

Result<std::unique_ptr<Snapshot>> Snapshot::Of(std::shared_ptr<git::Repository> repository,
                                               const std::optional<git_oid>& commit) {
  auto snapshot = std::make_unique<Snapshot>();
  if (commit) {
    WEIR_ASSIGN_OR_RETURN(snapshot->commit_,
                          git::Make<git::Commit>(git_commit_lookup, repository->get(), &*commit));
  }
  WEIR_ASSIGN_OR_RETURN(snapshot->tree_, repository->TreeOf(snapshot->commit()));
  snapshot->repository_ = std::move(repository);
  return snapshot;
}

Result<std::unique_ptr<Snapshot>> Snapshot::Committed() const {
  return Of(repository_, IdOf(commit()));
}

Result<git::TreeEntry> Snapshot::Find(const std::string& path, git_object_t type) const {
  if (!tree_) return git::TreeEntry();
  git_tree_entry* handle = nullptr;
  const int code = git_tree_entry_bypath(&handle, tree(), path.c_str());
  // The same code reports an object that is lost, which must not pass for an absent path.
  if (code == GIT_ENOTFOUND && git_error_last()->klass == GIT_ERROR_TREE) return git::TreeEntry();
  WEIR_RETURN_IF_ERROR(git::Check(code));
  git::TreeEntry entry(handle);
  if (git_tree_entry_type(handle) != type) entry.reset();
  return entry;
}

Result<std::optional<git_oid>> Snapshot::BlobId(const std::string& path) const {
  WEIR_ASSIGN_OR_RETURN(const git::TreeEntry entry, Find(path, GIT_OBJECT_BLOB));
  return entry ? std::optional(*git_tree_entry_id(entry.get())) : std::nullopt;
}

Result<std::string> Snapshot::Read(const std::string& path) const {
  if (const auto edit = pending_.find(path); edit != pending_.end()) {
    if (edit->second) return *edit->second;
  } else {
    const Result<std::optional<git_oid>> id = BlobId(path);
    Result<std::string> blob =
        id.and_then([&](const auto& found) { return found ? repository_->ReadBlob(*found) : ""; });
    // An object that is lost must not pass for an absent file.
    if (!blob) return Fail(ErrorKind::kIo, "{}: {}", path, blob.error().message);
    if (*id) return blob;
  }
  return Fail(ErrorKind::kNotFound, "{}: no such file is committed", path);
}

Result<Json> Snapshot::ReadObject(const std::string& path) const {
  WEIR_ASSIGN_OR_RETURN(const std::string bytes, Read(path));
  if (bytes.size() > kMaxSchemaBytes) {
    return Fail(ErrorKind::kLimit, "{}: larger than the limit of {} MiB", path,
                kMaxSchemaBytes >> 20);
  }
  WEIR_ASSIGN_OR_RETURN(const std::string text, In(path, DecodeText(bytes)));
  WEIR_ASSIGN_OR_RETURN(Json object, In(path, ParseJson(text)));
  if (!object.is_object())
    return Invalid("{}: expected an object, not {}", path, object.KindName());
  return object;
}

Result<Listing> Snapshot::List(const std::string& folder) const {
  Listing listing;
  WEIR_ASSIGN_OR_RETURN(const git::TreeEntry entry, In(folder, Find(folder, GIT_OBJECT_TREE)));
  if (entry) {
    WEIR_ASSIGN_OR_RETURN(const git::Tree tree,
                          In(folder, git::Make<git::Tree>(git_tree_lookup, repository_->get(),
                                                          git_tree_entry_id(entry.get()))));
    for (size_t i = 0; i < git_tree_entrycount(tree.get()); ++i) {
      const git_tree_entry* child = git_tree_entry_byindex(tree.get(), i);
      auto& names = git_tree_entry_type(child) == GIT_OBJECT_TREE ? listing.folders : listing.files;
      names.emplace_back(git_tree_entry_name(child));
    }
  }
  const std::string prefix = folder + '/';
  Listing edited;
  std::set<std::string> stale;  // a folder's name ends in '/'
  auto edit = pending_.lower_bound(prefix);
  while (edit != pending_.end() && edit->first.starts_with(prefix)) {
    const size_t slash = edit->first.find('/', prefix.size());
    const std::string child = edit->first.substr(0, slash);
    const bool is_file = slash == std::string::npos;
    bool exists = edit->second.has_value();
    if (!exists && !is_file) {
      WEIR_ASSIGN_OR_RETURN(const Listing inner, List(child));
      exists = !inner.files.empty() || !inner.folders.empty();
    }
    const std::string name = child.substr(prefix.size());
    stale.insert(is_file ? name : name + '/');
    if (exists) (is_file ? edited.files : edited.folders).push_back(name);
    // '0' follows '/', so this skips the rest of the folder.
    edit = is_file ? std::next(edit) : pending_.lower_bound(child + '0');
  }
  if (stale.empty()) return listing;
  std::erase_if(listing.files, [&](const std::string& name) { return stale.contains(name); });
  std::erase_if(listing.folders, [&](const auto& name) { return stale.contains(name + '/'); });
  std::ranges::move(edited.files, std::back_inserter(listing.files));
  std::ranges::move(edited.folders, std::back_inserter(listing.folders));
  return listing;
}

Result<Listing> Snapshot::Namesakes(const std::string& folder,
                                    const std::vector<std::string>& names) const {
  const std::scoped_lock lock(mutex_);
  if (!children_.contains(folder)) {
    WEIR_ASSIGN_OR_RETURN(const Listing all, List(folder));
    auto& children = children_[folder];
    for (const std::string& name : all.files) children.emplace(ToLower(name), name);
    for (const std::string& name : all.folders) children.emplace(ToLower(name), name + '/');
  }
  const auto& children = children_[folder];
  Listing found;
  for (const std::string& name : names) {
    const std::string lower = ToLower(name);
    for (auto child = children.lower_bound({lower, ""});
         child != children.end() && child->first == lower; ++child) {
      (child->second.ends_with('/') ? found.folders : found.files)
          .push_back(child->second.substr(0, lower.size()));
    }
  }
  return found;
}

Result<std::vector<std::string>> Snapshot::Search(Table table, std::string_view key) const {
  WEIR_ASSIGN_OR_RETURN(auto hints, repository_->index(table).Find(*repository_, tree(), key));
  if (!pending_.empty()) {
    const std::scoped_lock lock(mutex_);
    std::optional<IndexLines>& lines = pending_keys_[static_cast<size_t>(table)];
    if (!lines) {
      lines.emplace();
      for (const auto& [path, content] : pending_) {
        if (content) lines->Add(table, path, *content);
      }
    }
    lines->Find(key, hints);
  }
  std::vector<std::string> paths;
  for (const std::string& path : hints) {
    WEIR_ASSIGN_OR_RETURN(const auto committed, BlobId(path));
    const auto edit = pending_.find(path);
    if (edit != pending_.end() ? edit->second.has_value() : committed.has_value()) {
      paths.push_back(path);
    }
  }
  return paths;
}

Result<Json> Snapshot::SettingsOf(const Scope& scope) const {
  const std::scoped_lock lock(mutex_);
  if (!scopes_) {
    Result<Json> file = ReadObject(std::string(kRegistryFile));
    if (!file && file.error().kind != ErrorKind::kNotFound) return file;
    scopes_.emplace();
    if (!file) return Json();
    for (const auto& [key, settings] : file->members()) scopes_->emplace(key, settings);
  }
  const auto found = scopes_->find(scope.Key());
  return found != scopes_->end() ? found->second : Json();
}

Result<const git::Repository::Identity*> Snapshot::Whoami() const {
  const std::scoped_lock lock(mutex_);
  if (identity_) return &*identity_;
  WEIR_ASSIGN_OR_RETURN(auto identity, repository_->Whoami());
  const std::string name = FitForSignature(author_.name);
  const std::string email = FitForSignature(author_.email);
  if (!name.empty() || !email.empty()) {
    WEIR_ASSIGN_OR_RETURN(
        identity.author,
        git::Make<git::Signature>(git_signature_now, (name.empty() ? email : name).c_str(),
                                  (email.empty() ? name : email).c_str()));
  }
  return &identity_.emplace(std::move(identity));
}

void Snapshot::SetAuthor(Author author) {
  author_ = std::move(author);
  identity_.reset();
}

void Snapshot::Put(const std::string& path, std::optional<std::string> content) {
  for (size_t table = 0; content && table < kTableCount; ++table) {
    if (auto& lines = pending_keys_[table]) lines->Add(static_cast<Table>(table), path, *content);
  }
  if (path == kRegistryFile) scopes_.reset();
  if (path.starts_with(kIdFolder) || path.starts_with(kReservedIdFolder)) last_id_.reset();
  if (!content) children_.clear();
  for (size_t slash = path.find('/'); slash != path.npos;) {
    const size_t next = path.find('/', slash + 1);
    const auto known = children_.find(std::string_view(path).substr(0, slash));
    if (known != children_.end()) {
      const std::string name = path.substr(slash + 1, next - slash - 1);
      known->second.emplace(ToLower(name), next == path.npos ? name : name + '/');
    }
    slash = next;
  }
  pending_.insert_or_assign(path, std::move(content));
}

}  // namespace weir::store
