#include "store/lock.h"

#include <sys/file.h>

#include <cerrno>
#include <cstring>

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

}  // namespace weir::store
