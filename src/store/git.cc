#include "store/git.h"

#include <git2/sys/repository.h>

#include "io/file.h"

namespace weir::store::git {
namespace {

// Starting libgit2 takes longer than most commands run, so only those that use it pay.
Status Start() {
  static const int kStarted = [] {
    if (const int code = git_libgit2_init(); code < 0) return code;
    // The cache counts objects as stored, and in memory they are several times that.
    git_libgit2_opts(GIT_OPT_SET_CACHE_MAX_SIZE, ssize_t{32} << 20);
    // By default only small trees are cached, and a folder of thousands of subjects or ids would be
    // parsed again for each of them.
    return git_libgit2_opts(GIT_OPT_SET_CACHE_OBJECT_LIMIT, GIT_OBJECT_TREE, size_t{64} << 20);
  }();
  return Check(kStarted);
}

Result<std::shared_ptr<Repository>> Open(const std::filesystem::path& folder, unsigned flags) {
  WEIR_RETURN_IF_ERROR(Start());
  git_repository* handle = nullptr;
  WEIR_RETURN_IF_ERROR(Check(git_repository_open_ext(&handle, folder.c_str(), flags, nullptr)));
  return std::make_shared<Repository>(handle);
}

}  // namespace

Status Check(int code) {
  if (code >= 0) return {};
  const ErrorKind kind = code == GIT_ENOTFOUND ? ErrorKind::kNotFound : ErrorKind::kIo;
  return Fail(kind, "git: {}", git_error_last()->message);
}

Status CheckBranchName(const std::string& branch) {
  int valid = 0;
  if (git_branch_name_is_valid(&valid, branch.c_str()) == 0 && valid != 0) return {};
  return Invalid("'{}' cannot be the name of a branch", branch);
}

Result<std::shared_ptr<Repository>> Repository::Reopen() const {
  // libgit2 takes this setting only from a file, and the user's files are not ours to change.
  constexpr std::string_view kSettings = "[core]\n\tfsyncObjectFiles = true\n";
  const std::filesystem::path file = git_dir() / "weir-config";
  if (ReadFile(file) != kSettings) WEIR_RETURN_IF_ERROR(WriteFileAtomically(file, kSettings));
  WEIR_ASSIGN_OR_RETURN(auto other, Open(git_dir(), GIT_REPOSITORY_OPEN_NO_SEARCH));
  WEIR_ASSIGN_OR_RETURN(const auto config, Make<Config>(git_repository_config, other->get()));
  WEIR_RETURN_IF_ERROR(Check(git_config_add_file_ondisk(
      config.get(), file.c_str(), GIT_CONFIG_LEVEL_APP, other->get(), /*force=*/0)));
  // Opening it has read the settings already.
  git_repository_set_config(other->get(), config.get());
  return other;
}

Result<std::shared_ptr<Repository>> Repository::Renew() const {
  // Git's folder may lie apart from the working tree, and not say where that is.
  WEIR_ASSIGN_OR_RETURN(auto other, Open(root(), GIT_REPOSITORY_OPEN_NO_SEARCH));
  other->indexes_ = indexes_;
  return other;
}

Result<std::shared_ptr<Repository>> Repository::Discover(const std::filesystem::path& folder) {
  return Open(folder, 0);
}

Result<std::shared_ptr<Repository>> Repository::OpenOrCreate(const std::filesystem::path& folder,
                                                             bool bare) {
  auto existing = Open(folder, GIT_REPOSITORY_OPEN_NO_SEARCH);
  if (existing || existing.error().kind != ErrorKind::kNotFound) return existing;
  git_repository_init_options options = GIT_REPOSITORY_INIT_OPTIONS_INIT;
  options.flags = GIT_REPOSITORY_INIT_MKPATH;
  if (bare) options.flags |= GIT_REPOSITORY_INIT_BARE;
  options.initial_head = "main";
  git_repository* handle = nullptr;
  WEIR_RETURN_IF_ERROR(Check(git_repository_init_ext(&handle, folder.c_str(), &options)));
  return std::make_shared<Repository>(handle);
}

std::filesystem::path Repository::root() const {
  // libgit2 ends a folder's path with a slash.
  return (is_bare() ? git_dir() : std::filesystem::path(git_repository_workdir(get())))
      .parent_path();
}

std::string Repository::Target(const std::string& reference) const {
  const Result<Ref> found = Make<Ref>(git_reference_lookup, get(), reference.c_str());
  const char* target = found ? git_reference_symbolic_target(found->get()) : nullptr;
  return target != nullptr ? target : "";
}

std::string Repository::HeadBranch() const {
  const std::string target = Target("HEAD");
  return target.starts_with(BranchRef("")) ? target.substr(BranchRef("").size()) : "";
}

std::optional<git_oid> Repository::Tip(const std::string& reference) const {
  git_oid id;
  if (git_reference_name_to_id(&id, get(), reference.c_str()) != 0) return std::nullopt;
  return id;
}

Result<Commit> Repository::Head() const {
  if (git_repository_head_unborn(get()) == 1) return Commit();
  git_oid id;
  WEIR_RETURN_IF_ERROR(Check(git_reference_name_to_id(&id, get(), "HEAD")));
  return Make<Commit>(git_commit_lookup, get(), &id);
}

Result<Tree> Repository::TreeOf(const git_commit* commit) const {
  if (commit == nullptr) return Tree();
  return Make<Tree>(git_tree_lookup, get(), git_commit_tree_id(commit));
}

Result<std::string> Repository::ReadBlob(const git_oid& id) const {
  WEIR_ASSIGN_OR_RETURN(const Blob blob, Make<Blob>(git_blob_lookup, get(), &id));
  return std::string(static_cast<const char*>(git_blob_rawcontent(blob.get())),
                     git_blob_rawsize(blob.get()));
}

Result<Repository::Identity> Repository::Whoami() const {
  git_signature* author = nullptr;
  git_signature* committer = nullptr;
  if (git_signature_default_from_env(&author, &committer, get()) == 0) {
    return Identity{Signature(author), Signature(committer)};
  }
  Identity own;
  WEIR_ASSIGN_OR_RETURN(own.author, Make<Signature>(git_signature_now, "Weir", "weir@localhost"));
  WEIR_ASSIGN_OR_RETURN(own.committer, Make<Signature>(git_signature_dup, own.author.get()));
  return own;
}

}  // namespace weir::store::git
