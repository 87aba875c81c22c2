// Tables that are read from their own files, with no catalog.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/result.h"
#include "formats/formats.h"

namespace weir::connectors {

// A table as it is now. Strings are empty where the source does not say.
struct SourceTable {
  std::string platform;
  std::string name;
  std::string id;  // the source's own, which survives a move
  std::string location;
  std::string description;
  std::optional<int64_t> modified_ms;  // since 1970
  Document schema;
  std::vector<std::string> warnings;  // besides those of the schema
};

class TableReader {
 public:
  virtual ~TableReader() = default;

  // Whether `source` looks like this platform's. It need not be sound.
  virtual bool Recognizes(const std::filesystem::path& source) const = 0;
  // Errors name the file at fault.
  virtual Result<SourceTable> Read(const std::filesystem::path& source) const = 0;
};

// "orders" for "s3://lake/sales/orders/".
std::string LastSegment(std::string_view location);

// Without the user and password of "s3a://user:password@bucket/path".
std::string WithoutPassword(std::string_view location);

}  // namespace weir::connectors
