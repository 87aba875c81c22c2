// Every schema format, behind one interface. N formats have N readers and N writers.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "formats/common/codec.h"
#include "schema/schema.h"

namespace weir {

// As --from and --to spell it: "avro", "jsonschema".
std::string_view FormatName(SchemaFormat format);
// In any letter case. "delta" is Spark.
std::optional<SchemaFormat> ParseFormatName(std::string_view name);

// Whether `schema` was read from `format`, in whichever dialect.
bool IsFrom(const Schema& schema, SchemaFormat format);

// Each that ParseFormatName takes; with `written`, only those that Weir writes.
std::vector<std::string> FormatNames(bool written);
std::vector<std::string> SqlDialects();

struct ReadOptions {
  std::optional<SchemaFormat> format;  // if absent, detected from the file's name and content
  std::string file_name;               // also names a schema that has no name of its own
  std::string dialect;                 // of SQL; if empty, guessed
  Importer* importer = nullptr;        // if null, no other file is found
};

// The `schema`, `source` and `warnings` of a Reading, and where they came from.
struct Document : Reading {
  SchemaFormat format = SchemaFormat::kAvro;
  std::string text;  // the whole file as UTF-8, without a byte order mark; empty if it is binary
};

// `bytes` is a file as it was saved. Besides a bare schema it may be Iceberg table or view
// metadata, an Iceberg REST response, a Delta commit or a Unity Catalog table description.
// Errors give line, field and cause; the caller adds the file.
Result<Document> ReadSchema(std::string_view bytes, const ReadOptions& options = {});

// Two schemas of one format share an id if this text is equal. It drops only spelling: white space,
// the order of keys, {"type":"long"} for "long", and how a name's namespace is given. Logical
// types, defaults, docs and other attributes count. Ids depend on it: it must never change.
std::string NormalizedText(const Document& document);

// Whether one file of the format takes all of Schema::parts. Any other gets only Schema::root.
bool WritesParts(SchemaFormat format);

// Fails where the target cannot hold the schema at all, as a table cannot hold recursion.
Result<Conversion> WriteSchema(const Schema& schema, SchemaFormat format,
                               const WriteOptions& options = {});

}  // namespace weir
