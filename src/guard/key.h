#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace weir {

// Secret bytes: never copied, and wiped when destroyed.
class Key {
 public:
  // Spaces and line ends around the digits are ignored. Errors do not quote the text.
  static Result<Key> FromHex(std::string_view hex);
  static Result<Key> Generate(size_t size);

  Key(Key&&) = default;
  Key& operator=(Key&&) = delete;
  ~Key();

  const unsigned char* data() const { return bytes_.data(); }
  size_t size() const { return bytes_.size(); }

  // Only for handing a new key to its owner. Wipe the result.
  std::string RevealHex() const;

  // Tells keys apart without revealing them: 8 bytes of HKDF-SHA256, in hex. A stored format.
  Result<std::string> Fingerprint() const;

 private:
  explicit Key(size_t size) : bytes_(size) {}

  std::vector<unsigned char> bytes_;
};

// Overwrites text that held a key, in a way that the optimizer keeps.
void Wipe(std::span<char> secret);

// For a guest in another program: OpenSSL then reads no configuration file and installs no exit
// handler. Call it before anything else that uses a key.
void IsolateOpenSsl();

}  // namespace weir
