#include "store/commit.h"

#include <csignal>
#include <future>

#include "io/file.h"
#include "store/git_locks.h"
#include "store/new_folders.h"
#include "store/objects.h"
#include "store/tree_diff.h"
#include "store/worktree.h"

namespace weir::store {
namespace {

namespace fs = std::filesystem;
using git::Make;

constexpr std::string_view kNotePrefix = "weir commit ";
constexpr std::string_view kIndexLock = "index.lock";
constexpr std::string_view kNextIndex = "weir-index";
constexpr size_t kManyFiles = 100;

// Ctrl-C takes effect when this goes out of scope.
class DeferredSignals {
 public:
  DeferredSignals() {
    sigset_t deferred;
    sigemptyset(&deferred);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&deferred, signal);
    pthread_sigmask(SIG_BLOCK, &deferred, &before_);
  }
  DeferredSignals(const DeferredSignals&) = delete;
  DeferredSignals& operator=(const DeferredSignals&) = delete;
  ~DeferredSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

// Steps 3 and 4.
Status Publish(const Snapshot& files, const git_oid& commit, const std::string& message,
               NewFolders folders, const FaultHook& hook) {
  const git::Repository& repository = files.repository();
  folders.MoveIn(repository);
  for (const auto& [path, content] : files.pending()) {
    WEIR_RETURN_IF_ERROR(hook());
    if (content && folders.Holds(path)) continue;
    WEIR_RETURN_IF_ERROR(PlaceFile(repository.root(), path, content));
  }
  WEIR_RETURN_IF_ERROR(hook());
  WEIR_RETURN_IF_ERROR(WriteIndexWithPending(files, repository.git_dir() / kNextIndex));
  WEIR_RETURN_IF_ERROR(hook());
  const std::string branch = repository.Target("HEAD");
  WEIR_RETURN_IF_ERROR(
      MoveReference(repository, branch.empty() ? "HEAD" : branch, files.commit(), commit, message));
  // Too late to fail, though not to die.
  std::ignore = hook();
  return {};
}

// Undoes in the working tree what `commit` changes from its parent.
Status TakeBack(const git::Repository& repository, const git_oid& id) {
  WEIR_ASSIGN_OR_RETURN(const auto commit,
                        Make<git::Commit>(git_commit_lookup, repository.get(), &id));
  git::Commit parent;
  if (git_commit_parentcount(commit.get()) > 0) {
    WEIR_ASSIGN_OR_RETURN(parent, Make<git::Commit>(git_commit_parent, commit.get(), 0));
  }
  WEIR_ASSIGN_OR_RETURN(const git::Tree old_tree, repository.TreeOf(parent.get()));
  WEIR_ASSIGN_OR_RETURN(const git::Tree new_tree, repository.TreeOf(commit.get()));
  WEIR_ASSIGN_OR_RETURN(const auto edits, DiffTrees(repository, old_tree.get(), new_tree.get()));
  const auto content = [&](const auto& blob) -> Result<std::optional<std::string>> {
    if (!blob) return std::nullopt;
    return repository.ReadBlob(*blob);
  };
  for (const TreeEdit& edit : edits) {
    WEIR_ASSIGN_OR_RETURN(const auto placed, content(edit.after));
    WEIR_ASSIGN_OR_RETURN(const auto before, content(edit.before));
    WEIR_RETURN_IF_ERROR(UnplaceFile(repository.root(), edit.path, placed, before));
  }
  return {};
}

std::optional<git_oid> NotedCommit(const fs::path& lock) {
  const std::string note = ReadFile(lock).value_or("");
  git_oid id;
  if (!note.starts_with(kNotePrefix)) return std::nullopt;
  if (git_oid_fromstr(&id, note.c_str() + kNotePrefix.size()) != 0) return std::nullopt;
  return id;
}

}  // namespace

Status SettleCommit(const git::Repository& repository) {
  const fs::path lock = repository.git_dir() / kIndexLock;
  const fs::path next_index = repository.git_dir() / kNextIndex;
  std::error_code error;
  if (const std::optional<git_oid> commit = NotedCommit(lock)) {
    WEIR_ASSIGN_OR_RETURN(const git::Commit head, repository.Head());
    if (!head || git_oid_equal(git_commit_id(head.get()), &*commit) == 0) {
      WEIR_RETURN_IF_ERROR(TakeBack(repository, *commit));
    } else if (exists(next_index, error)) {
      fs::rename(next_index, repository.git_dir() / "index", error);
      WEIR_RETURN_IF_ERROR(CheckIo(error, repository.git_dir() / "index"));
    }
    fs::remove(lock, error);
    WEIR_RETURN_IF_ERROR(CheckIo(error, lock));
  }
  NewFolders::Discard(repository);
  fs::remove(next_index, error);
  fs::remove(next_index.string() + ".lock", error);  // libgit2's, while it writes that index
  return {};
}

Result<std::string> CommitPending(const Snapshot& files, const std::string& message,
                                  const FaultHook& hook) {
  WEIR_RETURN_IF_ERROR(RequireRoomForPending(files));
  const std::unique_ptr<const git::Repository, void (*)(const git::Repository*)> tidy(
      &files.repository(), [](const git::Repository* own) { NewFolders::Discard(*own); });
  std::future<Result<NewFolders>> writing;
  if (files.pending().size() > kManyFiles) {
    writing = std::async(std::launch::async, NewFolders::Write, std::cref(files));
  }
  WEIR_ASSIGN_OR_RETURN(const git_oid commit, WriteCommit(files, message));
  WEIR_ASSIGN_OR_RETURN(NewFolders folders, writing.valid() ? writing.get() : NewFolders());
  const DeferredSignals deferred;
  WEIR_RETURN_IF_ERROR(
      LockIndex(files.repository(), Format("{}{}", kNotePrefix, git_oid_tostr_s(&commit))));
  const Status published = Publish(files, commit, message, std::move(folders), hook);
  const Status settled = SettleCommit(files.repository());
  WEIR_RETURN_IF_ERROR(published);
  WEIR_RETURN_IF_ERROR(In("committed, but the next write has to update the index", settled));
  return git_oid_tostr_s(&commit);
}

Result<std::string> CommitAside(const Snapshot& files, const Aside& branch,
                                const std::string& message) {
  WEIR_ASSIGN_OR_RETURN(const git_oid commit, WriteCommit(files, message));
  WEIR_RETURN_IF_ERROR(MoveReference(files.repository(), git::BranchRef(branch.name),
                                     branch.is_new ? nullptr : files.commit(), commit, message));
  return git_oid_tostr_s(&commit);
}

}  // namespace weir::store
