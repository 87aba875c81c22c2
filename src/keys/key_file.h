// Keys as files of hex digits. Not through src/io, whose buffers would leave a key in freed memory.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "base/result.h"
#include "guard/key.h"

namespace weir {

// The key's place in the folder WEIR_KEYS, if that is set. Refuses a name that could leave it.
Result<std::optional<std::filesystem::path>> KeyFile(std::string_view name);

// kNotFound if there is no such file.
Result<Key> ReadKeyFile(const std::filesystem::path& path);

// Creates the file, and its folder if need be, for the owner alone. kConflict if the file exists.
Status CreateKeyFile(const std::filesystem::path& path, const Key& key);

}  // namespace weir
