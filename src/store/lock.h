#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>

#include "base/result.h"

namespace weir::store {

// Excludes other threads and processes. The system releases it when its holder dies.
class FileLock {
 public:
  // Waits for the lock.
  static Result<FileLock> Acquire(const std::filesystem::path& file);
  // Waits only as long as a holder that was just killed may take to go; then kConflict.
  static Result<FileLock> AcquireSoon(const std::filesystem::path& file);

 private:
  struct Closer {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  std::unique_ptr<std::FILE, Closer> file_;
};

}  // namespace weir::store
