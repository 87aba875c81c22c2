#include "io/file_bytes.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "io/file.h"

namespace weir {
namespace {

constexpr size_t kLargestCopy = size_t{4} << 20;

// Null if the file is small, or cannot be mapped.
std::shared_ptr<const std::string_view> Map(const std::filesystem::path& path) {
  std::error_code irregular;
  const size_t size = std::filesystem::file_size(path, irregular);
  if (irregular || size <= kLargestCopy) return nullptr;
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return nullptr;
  void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
  close(file);
  if (start == MAP_FAILED) return nullptr;
  return {new std::string_view(static_cast<const char*>(start), size),
          [start](const std::string_view* bytes) {
            munmap(start, bytes->size());
            delete bytes;
          }};
}

}  // namespace

Result<FileBytes> FileBytes::Open(const std::filesystem::path& path) {
  FileBytes bytes;
  bytes.mapping_ = Map(path);
  if (bytes.mapping_) return bytes;
  WEIR_ASSIGN_OR_RETURN(bytes.copy_, ReadFile(path));
  return bytes;
}

}  // namespace weir
