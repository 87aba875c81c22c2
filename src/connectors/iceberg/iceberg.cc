#include "connectors/iceberg/iceberg.h"

#include <zlib.h>

#include <array>
#include <memory>

#include "base/limits.h"
#include "base/text.h"
#include "io/file.h"

namespace weir::connectors {
namespace {

namespace fs = std::filesystem;

// zlib passes on a file that is not compressed as it is.
Result<std::string> ReadGzipOrPlain(const fs::path& file) {
  const std::unique_ptr<gzFile_s, decltype(&gzclose)> in(gzopen(file.c_str(), "rbe"), gzclose);
  if (!in) return Fail(ErrorKind::kIo, "{}", std::generic_category().message(errno));
  std::string bytes;
  std::array<char, size_t{1} << 16> block;
  // A short read is the last: another would clear the error of a file that is cut short.
  for (size_t size = block.size(); size == block.size();) {
    size = gzfread(block.data(), 1, block.size(), in.get());
    bytes.append(block.data(), size);
    if (bytes.size() > kMaxSchemaBytes) {
      return Fail(ErrorKind::kLimit, "larger than the limit of {} MiB", kMaxSchemaBytes >> 20);
    }
  }
  int error = Z_OK;
  gzerror(in.get(), &error);
  if (error == Z_ERRNO) return Fail(ErrorKind::kIo, "{}", std::generic_category().message(errno));
  if (error != Z_OK) return Invalid("the gzip data is damaged or cut short");
  return bytes;
}

// Only a catalog knows which file is current: the highest number may be a commit that failed.
// A table without a catalog keeps a hint, which itself may lag behind.
Result<fs::path> CurrentMetadataFile(const fs::path& table) {
  const fs::path folder = table / "metadata";
  const auto file_of = [&folder](int64_t version) -> std::optional<fs::path> {
    for (const char* ending : {"metadata.json", "gz.metadata.json", "metadata.json.gz"}) {
      fs::path file = folder / Format("v{}.{}", version, ending);
      if (std::error_code ignored; exists(file, ignored)) return file;
    }
    return std::nullopt;
  };
  const Result<Json> hint = ParseJson(ReadFile(folder / "version-hint.text").value_or(""));
  int64_t version = hint ? hint->AsInt().value_or(0) : 0;
  if (!file_of(version)) {
    return Invalid(
        "{}: only its catalog knows the current file of an Iceberg table; name one in {}",
        table.string(), folder.string());
  }
  while (file_of(version + 1)) ++version;
  return *file_of(version);
}

Result<SourceTable> ReadMetadataFile(const fs::path& file) {
  WEIR_ASSIGN_OR_RETURN(const std::string bytes, ReadGzipOrPlain(file));
  SourceTable table{.platform = "iceberg"};
  WEIR_ASSIGN_OR_RETURN(table.schema, ReadSchema(bytes));
  if (table.schema.format != SchemaFormat::kIceberg) {
    return Invalid("this holds {} schema, not Iceberg metadata; import a table, or use 'weir add'",
                   table.schema.format == SchemaFormat::kSpark ? "a Spark" : "another kind of");
  }
  WEIR_ASSIGN_OR_RETURN(const Json root, ParseJson(table.schema.text, {.allow_comments = true}));
  // A REST catalog's response wraps the metadata.
  const Json& metadata = root["metadata"].is_object() ? root["metadata"] : root;

  table.id = metadata[metadata.Find("view-uuid") != nullptr ? "view-uuid" : "table-uuid"].text();
  table.location = WithoutPassword(metadata["location"].text());
  table.name = LastSegment(table.location);
  if (table.name.empty()) table.name = file.stem().string();
  table.description = metadata["properties"]["comment"].text();
  table.modified_ms = metadata["last-updated-ms"].AsInt();
  return table;
}

}  // namespace

bool IcebergReader::Recognizes(const fs::path& source) const {
  std::error_code ignored;
  return !is_directory(source, ignored) || is_directory(source / "metadata", ignored);
}

Result<SourceTable> IcebergReader::Read(const fs::path& source) const {
  fs::path file = source;
  if (std::error_code ignored; is_directory(source, ignored)) {
    WEIR_ASSIGN_OR_RETURN(file, CurrentMetadataFile(source));
  }
  return In(file.string(), ReadMetadataFile(file));
}

}  // namespace weir::connectors
