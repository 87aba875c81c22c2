#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "base/result.h"

namespace weir::hub {

// An armoured signature by the user's own ssh-keygen, which may ask for a passphrase or a touch.
// `key` is a private key's file, or the public one's if an agent holds the key.
Result<std::string> SignWithSsh(const std::filesystem::path& key, std::string_view name_space,
                                std::string_view message);

}  // namespace weir::hub
