#include "store/git_locks.h"

#include <cerrno>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <thread>

#include "io/file.h"

namespace weir::store {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kIndexMark = "weir-locks-index";
constexpr std::string_view kReferenceMark = "weir-locks-reference";

// An editor's `git status` holds index.lock for moments; a `git commit` for as long as it likes.
constexpr int kLockAttempts = 100;
constexpr std::chrono::milliseconds kLockPause(20);
// Git itself waits a tenth of this for a reference's lock.
constexpr std::chrono::seconds kLongestHold(1);

class Mark {
 public:
  explicit Mark(fs::path file) : file_(std::move(file)) { std::ofstream{file_}; }
  Mark(const Mark&) = delete;
  Mark& operator=(const Mark&) = delete;
  ~Mark() { std::remove(file_.c_str()); }

 private:
  fs::path file_;
};

void RemoveUnlessReleased(const fs::path& lock, bool only_if_empty = false) {
  std::error_code gone;
  const fs::file_time_type taken = last_write_time(lock, gone);
  if (gone) return;
  const auto left = taken + kLongestHold - fs::file_time_type::clock::now();
  std::this_thread::sleep_for(std::min<fs::file_time_type::duration>(left, kLongestHold));
  if (last_write_time(lock, gone) != taken) return;
  if (!only_if_empty || fs::is_empty(lock, gone)) fs::remove(lock, gone);
}

// False if someone else has it.
Result<bool> TryLock(const fs::path& path, const std::string& note) {
  std::FILE* lock = std::fopen(path.c_str(), "wxe");
  if (lock == nullptr && errno == EEXIST) return false;
  const bool noted = lock != nullptr && std::fputs(note.c_str(), lock) >= 0;
  if (lock != nullptr && std::fclose(lock) == 0 && noted) return true;
  const std::error_code error(errno, std::generic_category());
  if (lock != nullptr) std::remove(path.c_str());
  return std::unexpected(CheckIo(error, path).error());
}

}  // namespace

Status LockIndex(const git::Repository& repository, const std::string& note) {
  const fs::path path = repository.git_dir() / "index.lock";
  for (int attempt = 0; attempt < kLockAttempts; ++attempt) {
    if (attempt > 0) std::this_thread::sleep_for(kLockPause);
    if (std::error_code ignored; exists(path, ignored)) continue;
    const Mark mark(repository.git_dir() / kIndexMark);
    WEIR_ASSIGN_OR_RETURN(const bool locked, TryLock(path, note));
    if (locked) return {};
  }
  return Fail(ErrorKind::kConflict, "git is at work in this repository; if it is not, remove {}",
              path.string());
}

Status MoveReference(const git::Repository& repository, const std::string& reference,
                     const git_commit* expected, const git_oid& commit,
                     const std::string& message) {
  WEIR_ASSIGN_OR_RETURN(const auto syncing, repository.Reopen());
  const std::string log = "weir: " + message.substr(0, message.find('\n'));
  int code = GIT_ELOCKED;
  for (int attempt = 0; code == GIT_ELOCKED && attempt < kLockAttempts / 10; ++attempt) {
    if (attempt > 0) std::this_thread::sleep_for(kLockPause);
    const Mark mark(repository.git_dir() / kReferenceMark);
    git_reference* moved = nullptr;
    code = git_reference_create_matching(
        &moved, syncing->get(), reference.c_str(), &commit, /*force=*/expected != nullptr ? 1 : 0,
        expected != nullptr ? git_commit_id(expected) : nullptr, log.c_str());
    git_reference_free(moved);
  }
  return git::Check(code);
}

void ClearReferenceLocks(const fs::path& folder) {
  std::vector<fs::path> locks;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    if (entry->path().extension() == ".lock") locks.push_back(entry->path());
  }
  for (const fs::path& lock : locks) RemoveUnlessReleased(lock);
}

void ClearAbandonedLocks(const git::Repository& repository) {
  const fs::path folder = repository.git_dir();
  std::error_code ignored;
  if (exists(folder / kIndexMark, ignored)) {
    // One with its note is SettleCommit's to release.
    RemoveUnlessReleased(folder / "index.lock", /*only_if_empty=*/true);
    fs::remove(folder / kIndexMark, ignored);
  }
  if (exists(folder / kReferenceMark, ignored)) {
    ClearReferenceLocks(repository.common_dir() / "refs/heads");
    RemoveUnlessReleased(folder / "HEAD.lock");
    fs::remove(folder / kReferenceMark, ignored);
  }
}

}  // namespace weir::store
