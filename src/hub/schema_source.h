// A SCHEMA argument: a file, or else a stored `[:.context:]subject[@version]`.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "base/result.h"
#include "formats/formats.h"

namespace weir::hub {

struct SchemaRequest {
  std::string argument;
  std::optional<SchemaFormat> format;  // of a file; if absent, detected
  std::string name;                    // one named type of the schema; if empty, the whole
  std::filesystem::path store;         // if empty, the enclosing repository
  std::string dialect;                 // of a SQL file; if empty, guessed
};

struct SchemaSource {
  Document document;
  std::string label;  // for messages: the file, or subject@version
  std::string platform;
  std::string subject;  // empty for a file
  std::optional<int64_t> version;
};

Result<SchemaSource> LoadSchema(const SchemaRequest& request);

}  // namespace weir::hub
