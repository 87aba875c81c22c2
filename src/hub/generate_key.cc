#include "hub/generate_key.h"

#include "keys/key_file.h"

namespace weir::hub {

Result<GeneratedKey> GenerateKey(Method method, const std::optional<std::string>& name) {
  if (method == Method::kMask) return Invalid("mask needs no key");
  if (name == kQuarantineKey && method == Method::kSiv) {
    return Invalid("the key '{}' serves no method; leave out --method", kQuarantineKey);
  }
  GeneratedKey generated;
  if (name) {
    WEIR_ASSIGN_OR_RETURN(generated.file, KeyFile(*name));
  }
  WEIR_ASSIGN_OR_RETURN(const Key key, Key::Generate(method == Method::kSiv ? 64 : 32));
  if (generated.file) {
    WEIR_RETURN_IF_ERROR(CreateKeyFile(*generated.file, key));
  } else {
    generated.hex = key.RevealHex();
  }
  return generated;
}

}  // namespace weir::hub
