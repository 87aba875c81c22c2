#include "keys/key_ring.h"

#include <cstdlib>

#include "keys/key_file.h"

namespace weir {
namespace {

Result<Key> ReadOwnKey(std::string_view name) {
  WEIR_ASSIGN_OR_RETURN(const auto file, KeyFile(name));
  const std::string variable = KeyVariable(name);
  if (const char* hex = std::getenv(variable.c_str()); hex != nullptr && *hex != '\0') {
    return In(variable, Key::FromHex(hex));
  }
  if (file) {
    Result<Key> key = ReadKeyFile(*file);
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

}  // namespace weir
