#include "store/commit.h"

#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <thread>

#include "io/file.h"
#include "store/worktree.h"

namespace weir::store {
namespace {

namespace fs = std::filesystem;
using git::Check;
using git::Make;

constexpr std::string_view kNotePrefix = "weir commit ";
constexpr std::string_view kIndexLock = "index.lock";
constexpr std::string_view kNextIndex = "weir-index";

// An editor's `git status` holds index.lock for moments; a `git commit` for as long as it likes.
constexpr int kLockAttempts = 100;
constexpr std::chrono::milliseconds kLockPause(20);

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

Result<git::Tree> WriteTree(const Snapshot& files) {
  git_repository* repository = files.repository().get();
  std::vector<git_tree_update> updates;
  for (const auto& [path, content] : files.pending()) {
    git_tree_update update{
        .action = GIT_TREE_UPDATE_UPSERT, .filemode = GIT_FILEMODE_BLOB, .path = path.c_str()};
    WEIR_RETURN_IF_ERROR(
        Check(git_blob_create_from_buffer(&update.id, repository, content.data(), content.size())));
    updates.push_back(update);
  }
  git_oid id;
  WEIR_RETURN_IF_ERROR(Check(
      git_tree_create_updated(&id, repository, files.tree(), updates.size(), updates.data())));
  return Make<git::Tree>(git_tree_lookup, repository, &id);
}

Result<git_oid> WriteCommit(const Snapshot& files, const std::string& message) {
  WEIR_ASSIGN_OR_RETURN(const git::Tree tree, WriteTree(files));
  WEIR_ASSIGN_OR_RETURN(const auto identity, files.repository().Whoami());
  const git_commit* parent = files.commit();
  git_oid id;
  WEIR_RETURN_IF_ERROR(Check(git_commit_create(
      &id, files.repository().get(), /*update_ref=*/nullptr, identity.author.get(),
      identity.committer.get(), /*message_encoding=*/nullptr, (message + '\n').c_str(), tree.get(),
      parent != nullptr ? 1 : 0, &parent)));
  return id;
}

Status LockIndex(const git::Repository& repository, const git_oid& commit) {
  const fs::path path = repository.git_dir() / kIndexLock;
  std::FILE* lock = nullptr;
  for (int attempt = 1; (lock = std::fopen(path.c_str(), "wxe")) == nullptr; ++attempt) {
    if (errno != EEXIST) return CheckIo({errno, std::generic_category()}, path);
    if (attempt == kLockAttempts) {
      return Fail(ErrorKind::kConflict,
                  "git is at work in this repository; if it is not, remove {}", path.string());
    }
    std::this_thread::sleep_for(kLockPause);
  }
  const bool noted =
      std::fputs(Format("{}{}", kNotePrefix, git_oid_tostr_s(&commit)).c_str(), lock) >= 0;
  if (std::fclose(lock) == 0 && noted) return {};
  const std::error_code error(errno, std::generic_category());
  std::remove(path.c_str());
  return CheckIo(error, path);
}

Status MoveBranch(const Snapshot& files, const git_oid& commit, const std::string& message) {
  git_repository* repository = files.repository().get();
  WEIR_ASSIGN_OR_RETURN(const auto head, Make<git::Ref>(git_reference_lookup, repository, "HEAD"));
  const char* branch = git_reference_symbolic_target(head.get());
  const git_oid* expected = files.commit() != nullptr ? git_commit_id(files.commit()) : nullptr;
  const std::string log = "weir: " + message.substr(0, message.find('\n'));
  WEIR_RETURN_IF_ERROR(Make<git::Ref>(
      git_reference_create_matching, repository, branch != nullptr ? branch : "HEAD", &commit,
      /*force=*/expected != nullptr ? 1 : 0, expected, log.c_str()));
  return {};
}

// Steps 3 and 4.
Status Publish(const Snapshot& files, const git_oid& commit, const std::string& message,
               const FaultHook& hook) {
  const git::Repository& repository = files.repository();
  for (const auto& [path, content] : files.pending()) {
    WEIR_RETURN_IF_ERROR(hook());
    WEIR_RETURN_IF_ERROR(PlaceFile(repository.root() / path, content));
  }
  WEIR_RETURN_IF_ERROR(hook());
  WEIR_RETURN_IF_ERROR(WriteIndexWithPending(files, repository.git_dir() / kNextIndex));
  WEIR_RETURN_IF_ERROR(hook());
  WEIR_RETURN_IF_ERROR(MoveBranch(files, commit, message));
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
  WEIR_ASSIGN_OR_RETURN(const auto diff, Make<git::Diff>(git_diff_tree_to_tree, repository.get(),
                                                         old_tree.get(), new_tree.get(), nullptr));
  for (size_t i = 0; i < git_diff_num_deltas(diff.get()); ++i) {
    const git_diff_delta& change = *git_diff_get_delta(diff.get(), i);
    WEIR_ASSIGN_OR_RETURN(const std::string placed, repository.ReadBlob(change.new_file.id));
    std::optional<std::string> before;
    if (change.status != GIT_DELTA_ADDED) {
      WEIR_ASSIGN_OR_RETURN(before, repository.ReadBlob(change.old_file.id));
    }
    WEIR_RETURN_IF_ERROR(UnplaceFile(repository.root(), change.new_file.path, placed, before));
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
  fs::remove(next_index, error);
  fs::remove(next_index.string() + ".lock", error);  // libgit2's, while it writes that index
  return {};
}

Result<std::string> CommitPending(const Snapshot& files, const std::string& message,
                                  const FaultHook& hook) {
  WEIR_RETURN_IF_ERROR(RequireRoomForPending(files));
  WEIR_ASSIGN_OR_RETURN(const git_oid commit, WriteCommit(files, message));
  const DeferredSignals deferred;
  WEIR_RETURN_IF_ERROR(LockIndex(files.repository(), commit));
  const Status published = Publish(files, commit, message, hook);
  const Status settled = SettleCommit(files.repository());
  WEIR_RETURN_IF_ERROR(published);
  WEIR_RETURN_IF_ERROR(In("committed, but the next write has to update the index", settled));
  return git_oid_tostr_s(&commit);
}

}  // namespace weir::store
