#include "store/snapshot.h"

#include <algorithm>

#include "base/text.h"

namespace weir::store {

Result<std::unique_ptr<Snapshot>> Snapshot::OfHead(std::shared_ptr<git::Repository> repository) {
  auto snapshot = std::make_unique<Snapshot>();
  WEIR_ASSIGN_OR_RETURN(snapshot->commit_, repository->Head());
  WEIR_ASSIGN_OR_RETURN(snapshot->tree_, repository->TreeOf(snapshot->commit()));
  snapshot->repository_ = std::move(repository);
  return snapshot;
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

Result<std::string> Snapshot::Read(const std::string& path) const {
  if (const auto added = pending_.find(path); added != pending_.end()) return added->second;
  WEIR_ASSIGN_OR_RETURN(const git::TreeEntry entry, In(path, Find(path, GIT_OBJECT_BLOB)));
  if (!entry) return Fail(ErrorKind::kNotFound, "{}: no such file is committed", path);
  return In(path, repository_->ReadBlob(*git_tree_entry_id(entry.get())));
}

Result<Json> Snapshot::ReadObject(const std::string& path) const {
  WEIR_ASSIGN_OR_RETURN(const std::string bytes, Read(path));
  WEIR_ASSIGN_OR_RETURN(const std::string text, In(path, DecodeText(bytes)));
  WEIR_ASSIGN_OR_RETURN(Json object, In(path, ParseJson(text)));
  if (!object.is_object())
    return Invalid("{}: expected an object, not {}", path, object.KindName());
  return object;
}

Result<Snapshot::Listing> Snapshot::List(const std::string& folder) const {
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
  for (auto added = pending_.lower_bound(prefix);
       added != pending_.end() && added->first.starts_with(prefix); ++added) {
    const std::string rest = added->first.substr(prefix.size());
    std::string name = rest.substr(0, rest.find('/'));
    auto& names = name == rest ? listing.files : listing.folders;
    if (!std::ranges::contains(names, name)) names.push_back(std::move(name));
  }
  return listing;
}

void Snapshot::Put(const std::string& path, std::string content) {
  pending_.insert_or_assign(path, std::move(content));
}

}  // namespace weir::store
