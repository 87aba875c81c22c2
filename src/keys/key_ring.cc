#include "keys/key_ring.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "base/text.h"

namespace weir {
namespace {

std::string_view Variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value == nullptr ? "" : value;
}

Result<Key> ParseKeyFile(std::string_view bytes) {
  Result<std::string> text = DecodeText(bytes);
  if (!text) return Invalid("the key holds something other than hex digits");
  Result<Key> key = Key::FromHex(*text);
  Wipe(*text);
  return key;
}

// Not io's ReadFile, whose buffers would leave the key in freed memory.
Result<Key> ReadKeyFile(const std::filesystem::path& path) {
  const auto failure = [](int error) {
    return Fail(error == ENOENT ? ErrorKind::kNotFound : ErrorKind::kIo, "{}",
                std::generic_category().message(error));
  };
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return failure(errno);
  std::array<char, 4096> buffer{};
  size_t size = 0;
  ssize_t got = 0;
  while ((got = TEMP_FAILURE_RETRY(read(file, buffer.data() + size, buffer.size() - size))) > 0) {
    size += got;
  }
  const int error = errno;
  close(file);
  Result<Key> key = got < 0                 ? failure(error)
                    : size == buffer.size() ? Invalid("the file is too long to be a key")
                                            : ParseKeyFile({buffer.data(), size});
  Wipe(buffer);
  return key;
}

Result<Key> ReadOwnKey(std::string_view name) {
  WEIR_ASSIGN_OR_RETURN(const auto file, KeyFile(name));
  const std::string variable = KeyVariable(name);
  if (!Variable(variable).empty()) return In(variable, Key::FromHex(Variable(variable)));
  if (file) {
    Result<Key> key = In(file->string(), ReadKeyFile(*file));
    if (key || key.error().kind != ErrorKind::kNotFound) return key;
  }
  return Fail(ErrorKind::kNotFound, "there is no key '{}': set {}, or put it in {}", name, variable,
              file ? file->string() : "a file of that name in the folder that WEIR_KEYS names");
}

}  // namespace

void KeyRing::Offer(std::string_view name, std::string_view hex) {
  offered_.emplace(name, In(Format("the credential weir.key.{}", name), Key::FromHex(hex)));
}

Result<const Key*> KeyRing::Find(std::string_view name) {
  if (const auto found = found_.find(name); found != found_.end()) return &found->second;
  Result<Key> key = ReadOwnKey(name);
  if (key) return &found_.emplace(name, *std::move(key)).first->second;
  const auto offered = offered_.find(name);
  if (key.error().kind != ErrorKind::kNotFound || offered == offered_.end()) {
    return std::unexpected(key.error());
  }
  if (!offered->second) return std::unexpected(offered->second.error());
  return &found_.emplace(name, *std::move(offered->second)).first->second;
}

Result<const Key*> KeyRing::KeyFor(const Protection& protection) {
  if (protection.key.empty()) return nullptr;
  return Find(protection.key);
}

Result<std::unique_ptr<Tokenizer>> KeyRing::TokenizerFor(const Protection& protection) {
  WEIR_ASSIGN_OR_RETURN(const Key* key, KeyFor(protection));
  return MakeTokenizer(protection, key);
}

Result<std::optional<std::filesystem::path>> KeyFile(std::string_view name) {
  WEIR_RETURN_IF_ERROR(CheckKeyName(name));
  const std::string_view folder = Variable("WEIR_KEYS");
  if (folder.empty()) return std::nullopt;
  return std::filesystem::path(folder) / name;
}

}  // namespace weir
