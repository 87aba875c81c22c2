// A file on its way into a reader, and the files that it refers to.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/json.h"
#include "base/result.h"

namespace weir {

struct ImportedFile {
  std::string name;  // the same for every way of naming one file; fit for messages
  std::string bytes;
};

// Finds what a schema refers to, on the disk or in the store and never on the network. What is not
// there is kNotFound, and the reader says who asked for it.
class Importer {
 public:
  virtual ~Importer() = default;

  // A relative path, as the file named `from` wrote it.
  virtual Result<ImportedFile> ByPath(std::string_view path, std::string_view from) = 0;
  // The JSON Schema whose `$id` is `id`, or the Avro schema that defines that full name.
  virtual Result<ImportedFile> ById(std::string_view id) = 0;
};

// It decodes and parses once, when first asked. It does not own the bytes.
class Input {
 public:
  Input(std::string_view bytes, std::string name) : bytes_(bytes), name_(std::move(name)) {}

  // As saved. A data file may be of any size: only its header or footer is to be touched.
  std::string_view bytes() const { return bytes_; }
  const std::string& name() const { return name_; }
  // Whether the name ends in `suffix`, which is lower case, in any letter case.
  bool HasSuffix(std::string_view suffix) const;

  // UTF-8, without a byte order mark. Fails beyond kMaxSchemaBytes.
  const Result<std::string>& Text();
  // The text as JSON, in which comments are allowed, or as YAML.
  const Result<Json>& Tree();

 private:
  std::string_view bytes_;
  std::string name_;
  std::optional<Result<std::string>> text_;
  std::optional<Result<Json>> tree_;
};

}  // namespace weir
