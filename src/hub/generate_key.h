#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "base/result.h"
#include "contract/protection.h"

namespace weir::hub {

// Either where the key was saved, or else its text, which the caller hands over and then wipes.
struct GeneratedKey {
  std::optional<std::filesystem::path> file;
  std::string hex;
};

// With a `name`, and WEIR_KEYS set, saves it there for its owner alone. Never replaces a key.
Result<GeneratedKey> GenerateKey(Method method, const std::optional<std::string>& name);

}  // namespace weir::hub
