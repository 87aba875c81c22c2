#include "keys/key_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "base/text.h"
#include "contract/protection.h"

namespace weir {
namespace {

std::unexpected<Error> SystemError(int error) {
  return Fail(error == ENOENT ? ErrorKind::kNotFound : ErrorKind::kIo, "{}",
              std::generic_category().message(error));
}

Result<Key> Parse(std::string_view bytes) {
  Result<std::string> text = DecodeText(bytes);
  if (!text) return Invalid("the key holds something other than hex digits");
  Result<Key> key = Key::FromHex(*text);
  Wipe(*text);
  return key;
}

Result<Key> Read(int file, std::span<char> buffer) {
  for (size_t size = 0; size < buffer.size();) {
    const ssize_t got = TEMP_FAILURE_RETRY(read(file, &buffer[size], buffer.size() - size));
    if (got < 0) return SystemError(errno);
    if (got == 0) return Parse({buffer.data(), size});
    size += got;
  }
  return Invalid("the file is too long to be a key");
}

Status Write(int file, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(write(file, text.data(), text.size()));
    if (written < 0) return SystemError(errno);
    text.remove_prefix(written);
  }
  return {};
}

Status WriteKey(int file, const Key& key) {
  std::string hex = key.RevealHex();
  const Status written = Write(file, hex);
  Wipe(hex);
  WEIR_RETURN_IF_ERROR(written);
  WEIR_RETURN_IF_ERROR(Write(file, "\n"));
  if (fsync(file) != 0) return SystemError(errno);
  return {};
}

}  // namespace

Result<std::optional<std::filesystem::path>> KeyFile(std::string_view name) {
  WEIR_RETURN_IF_ERROR(CheckKeyName(name));
  const char* folder = std::getenv("WEIR_KEYS");
  if (folder == nullptr || *folder == '\0') return std::nullopt;
  return std::filesystem::path(folder) / name;
}

Result<Key> ReadKeyFile(const std::filesystem::path& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return In<Key>(path.native(), SystemError(errno));
  std::array<char, 4096> buffer{};
  Result<Key> key = Read(file, buffer);
  Wipe(buffer);
  close(file);
  return In(path.native(), std::move(key));
}

Status CreateKeyFile(const std::filesystem::path& path, const Key& key) {
  // If these fail, so does the open, which says why.
  std::error_code ignored;
  if (std::filesystem::create_directories(path.parent_path(), ignored)) {
    std::filesystem::permissions(path.parent_path(), std::filesystem::perms::owner_all, ignored);
  }
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (file < 0 && errno == EEXIST) {
    return Fail(ErrorKind::kConflict, "{} exists; replacing a key would orphan its tokens",
                path.native());
  }
  if (file < 0) return In<void>(path.native(), SystemError(errno));
  const Status written = WriteKey(file, key);
  close(file);
  if (!written) unlink(path.c_str());
  return In(path.native(), written);
}

}  // namespace weir
