#include "store/clone.h"

#include "store/git_locks.h"

namespace weir::store {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kCloneMark = "weir-clone";

bool IsMarked(const fs::path& folder) {
  std::error_code ignored;
  return exists(folder / kCloneMark, ignored);
}

}  // namespace

Result<Clone> Clone::Open(const fs::path& folder, const std::string& url, std::string branch) {
  if (folder.empty())
    return Invalid("a remote needs a folder for its clone; name one with --store");
  std::error_code error;
  if (exists(folder, error) && !fs::is_empty(folder, error) && !IsMarked(folder)) {
    const auto found = git::Repository::Discover(folder);
    if (!found || !(*found)->is_bare() || !equivalent((*found)->root(), folder, error)) {
      return Invalid("{} is in use; a remote needs a new folder, or a bare clone of it",
                     folder.string());
    }
    if (equivalent(folder, url, error)) return Invalid("{} cannot be its own remote", url);
  }
  // The mark comes first, so that a start that was killed can be repeated.
  create_directories(folder, error);
  WEIR_ASSIGN_OR_RETURN(FileLock lock, FileLock::AcquireSoon(folder / kCloneMark));
  for (const char* name : {"config.lock", "HEAD.lock", "packed-refs.lock"}) {
    fs::remove(folder / name, error);
  }
  ClearReferenceLocks(folder / "refs");
  WEIR_ASSIGN_OR_RETURN(auto repository, git::Repository::OpenOrCreate(folder, /*bare=*/true));

  Remote remote(repository->git_dir(), url);
  if (branch.empty() && git_repository_head_unborn(repository->get()) == 1) {
    WEIR_ASSIGN_OR_RETURN(branch, remote.DefaultBranch());
  }
  if (branch.empty()) branch = repository->HeadBranch();
  WEIR_RETURN_IF_ERROR(git::CheckBranchName(branch));
  WEIR_RETURN_IF_ERROR(
      git::Check(git_repository_set_head(repository->get(), git::BranchRef(branch).c_str())));
  return Clone{std::move(repository), std::move(lock), std::move(remote), std::move(branch)};
}

Status RequireNoClone(const git::Repository& repository) {
  if (!IsMarked(repository.git_dir())) return {};
  return Fail(
      ErrorKind::kConflict,
      "{} is a server's clone of a remote; write to the remote, or, if that is lost, remove "
      "the file {}",
      repository.root().string(), kCloneMark);
}

}  // namespace weir::store
