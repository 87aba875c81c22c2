#include "store/lock.h"

#include <sys/file.h>

#include <cerrno>
#include <chrono>
#include <cstring>
#include <thread>

namespace weir::store {

Result<FileLock> FileLock::Acquire(const std::filesystem::path& file) {
  FileLock lock;
  lock.file_.reset(std::fopen(file.c_str(), "ae"));
  while (!lock.file_ || flock(fileno(lock.file_.get()), LOCK_EX) != 0) {
    if (!lock.file_ || errno != EINTR) {
      return Fail(ErrorKind::kIo, "cannot lock {}: {}", file.string(), std::strerror(errno));
    }
  }
  return lock;
}

Result<FileLock> FileLock::AcquireSoon(const std::filesystem::path& file) {
  FileLock lock;
  lock.file_.reset(std::fopen(file.c_str(), "ae"));
  for (int attempt = 0; attempt < 100; ++attempt) {
    if (lock.file_ && flock(fileno(lock.file_.get()), LOCK_EX | LOCK_NB) == 0) return lock;
    if (!lock.file_ || (errno != EWOULDBLOCK && errno != EINTR)) {
      return Fail(ErrorKind::kIo, "cannot lock {}: {}", file.string(), std::strerror(errno));
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  return Fail(ErrorKind::kConflict, "another process is using {}", file.parent_path().string());
}

}  // namespace weir::store
