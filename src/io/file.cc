#include "io/file.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>
#include <system_error>

namespace weir {
namespace {

namespace fs = std::filesystem;

using File = std::unique_ptr<FILE, decltype([](FILE* file) { std::fclose(file); })>;

std::unexpected<Error> LastError(const fs::path& path) {
  const int code = errno;
  return Fail(code == ENOENT ? ErrorKind::kNotFound : ErrorKind::kIo, "{}: {}", path.string(),
              std::generic_category().message(code));
}

bool WriteAll(const File& file, std::string_view bytes) {
  return file && std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size() &&
         std::fflush(file.get()) == 0;
}

}  // namespace

Result<std::string> ReadFile(const fs::path& path, size_t max_bytes) {
  const File file(std::fopen(path.c_str(), "rbe"));
  if (!file) return LastError(path);
  std::string bytes;
  std::array<char, size_t{1} << 16> block;
  while (std::feof(file.get()) == 0) {
    bytes.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
    if (std::ferror(file.get()) != 0) return LastError(path);
    if (bytes.size() > max_bytes) {
      return Fail(
          ErrorKind::kLimit, "{}: larger than the limit of {}", path.string(),
          max_bytes >> 20 > 0 ? Format("{} MiB", max_bytes >> 20) : Format("{} bytes", max_bytes));
    }
  }
  return bytes;
}

Status WriteFileAtomically(const fs::path& path, std::string_view bytes) {
  std::error_code ignored;
  const fs::file_status existing = fs::status(path, ignored);
  if (fs::exists(existing) && !fs::is_regular_file(existing)) {
    const File device(std::fopen(path.c_str(), "wbe"));
    return WriteAll(device, bytes) ? Status() : LastError(path);
  }
  const fs::path target = fs::exists(existing) ? fs::canonical(path, ignored) : path;
  const fs::path draft = target.parent_path() / Format(".weir-{:x}.tmp", std::random_device()());
  const File file(std::fopen(draft.c_str(), "wbxe"));
  if (!file) return LastError(path);
  if (fs::exists(existing)) fs::permissions(draft, existing.permissions(), ignored);
  if (WriteAll(file, bytes) && fsync(fileno(file.get())) == 0 &&
      std::rename(draft.c_str(), target.c_str()) == 0) {
    return {};
  }
  const Status failure = LastError(path);
  fs::remove(draft, ignored);
  return failure;
}

// Without stdio, whose buffer would cost more than most of a bulk write's files.
Status WriteNewFile(const std::string& path, std::string_view bytes, int permissions) {
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, permissions);
  int code = file < 0 ? errno : 0;
  while (code == 0 && !bytes.empty()) {
    const ssize_t count = write(file, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) code = errno;
    if (count > 0) bytes.remove_prefix(count);
  }
  if (file >= 0 && close(file) != 0 && code == 0) code = errno;
  return code == 0 ? Status() : CheckIo({code, std::generic_category()}, path);
}

Status CheckIo(const std::error_code& error, const fs::path& file) {
  if (!error) return {};
  return Fail(ErrorKind::kIo, "cannot write {}: {}", file.string(), error.message());
}

}  // namespace weir
