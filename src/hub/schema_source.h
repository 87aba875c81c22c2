// A SCHEMA argument: a file, or else a stored `[:.context:]subject[@version]`.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/result.h"
#include "formats/formats.h"
#include "store/store.h"

namespace weir::hub {

struct SchemaRequest {
  std::string argument;
  std::optional<SchemaFormat> format;  // of a file; if absent, detected
  std::string name;                    // one named type of the schema; if empty, the whole
  std::filesystem::path store;         // if empty, the enclosing repository
  std::string dialect;                 // of a SQL file; if empty, guessed
  std::vector<std::filesystem::path> import_folders;
};

struct SchemaSource {
  Document document;
  std::string label;  // for messages: the file, or subject@version
  std::string platform;
  std::string subject;  // empty for a file
  std::optional<int64_t> version;
};

Result<SchemaSource> LoadSchema(const SchemaRequest& request);
Result<SchemaSource> LoadStored(const store::Store& store, const store::Version& version);

// For what takes one table or type. Of several, it chooses the only one that no other uses, and
// returns a note that says so; if there is no such one, it fails with their names.
Result<std::vector<Finding>> ChoosePart(SchemaSource& source);

}  // namespace weir::hub
