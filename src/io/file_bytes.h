#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "base/result.h"

namespace weir {

// A file of any size, of which perhaps only the ends are needed. A large one is mapped, so that
// only the pages that are touched are read. A pipe is read whole, up to kMaxSchemaBytes.
class FileBytes {
 public:
  // Errors start with the path.
  static Result<FileBytes> Open(const std::filesystem::path& path);

  std::string_view view() const { return mapping_ ? *mapping_ : std::string_view(copy_); }

 private:
  std::string copy_;
  std::shared_ptr<const std::string_view> mapping_;
};

}  // namespace weir
