// Whole files. Errors start with the path.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

#include "base/limits.h"
#include "base/result.h"

namespace weir {

// The bytes of a file or a pipe: see DecodeText for text. kNotFound if there is no such file.
Result<std::string> ReadFile(const std::filesystem::path& path, size_t max_bytes = kMaxSchemaBytes);

// Leaves the old content or the new, never a part. A file that exists keeps its permissions, and a
// link stays a link; a device or a pipe is written in place. The folder must exist.
Status WriteFileAtomically(const std::filesystem::path& path, std::string_view bytes);

// Fails if the file exists. It is not synced, and a failure may leave a part of it.
Status WriteNewFile(const std::string& path, std::string_view bytes, int permissions = 0666);

// The error of a std::filesystem call that writes `file`, if it is one.
Status CheckIo(const std::error_code& error, const std::filesystem::path& file);

}  // namespace weir
