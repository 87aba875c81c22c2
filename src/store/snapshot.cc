#include "store/snapshot.h"

#include <algorithm>

#include "base/text.h"

namespace weir::store {
namespace {

std::optional<git_oid> IdOf(const git_commit* commit) {
  return commit != nullptr ? std::optional(*git_commit_id(commit)) : std::nullopt;
}

}  // namespace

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
    auto& names = is_file ? listing.files : listing.folders;
    const std::string name = child.substr(prefix.size());
    std::erase(names, name);
    if (exists) names.push_back(name);
    // '0' follows '/', so this skips the rest of the folder.
    edit = is_file ? std::next(edit) : pending_.lower_bound(child + '0');
  }
  return listing;
}

void Snapshot::Put(const std::string& path, std::optional<std::string> content) {
  pending_.insert_or_assign(path, std::move(content));
}

}  // namespace weir::store
