#include "connectors/delta/delta.h"

#include <algorithm>

#include "connectors/delta/replay.h"

namespace weir::connectors {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kLogFolder = "_delta_log";
constexpr int kNewestReaderVersion = 3;

fs::path TableFolder(const fs::path& source) {
  std::error_code ignored;
  return canonical(source, ignored).filename() == kLogFolder ? source / ".." : source;
}

// Table features change how rows are read, not where the schema is, so unknown ones do no harm.
Status CheckProtocol(const Json& protocol, std::vector<std::string>& warnings) {
  const int64_t version = protocol["minReaderVersion"].AsInt().value_or(1);
  if (version > kNewestReaderVersion) {
    return Fail(ErrorKind::kUnsupported, "the table needs Delta reader version {}; Weir has {}",
                version, kNewestReaderVersion);
  }
  if (std::ranges::any_of(protocol["readerFeatures"].items(), [](const Json& feature) {
        return feature.text() == "catalogManaged" || feature.text() == "catalogOwned-preview";
      })) {
    warnings.emplace_back("a catalog manages this table, and may know newer commits than its log");
  }
  return {};
}

Result<Document> SchemaOf(const Json& metadata) {
  const Json& text = metadata["schemaString"];
  if (!text.is_string()) return Invalid("the table has no schema yet: no 'schemaString'");
  return In("schemaString", ReadSchema(text.text(), {.format = SchemaFormat::kSpark}));
}

}  // namespace

bool DeltaReader::Recognizes(const fs::path& source) const {
  std::error_code ignored;
  return is_directory(TableFolder(source) / kLogFolder, ignored);
}

Result<SourceTable> DeltaReader::Read(const fs::path& source) const {
  WEIR_ASSIGN_OR_RETURN(delta::TableState state, delta::Replay(TableFolder(source) / kLogFolder));
  SourceTable table{.platform = "delta",
                    .name = state.metadata["name"].text(),
                    .id = state.metadata["id"].text(),
                    .description = state.metadata["description"].text(),
                    .modified_ms = state.modified_ms,
                    .warnings = std::move(state.warnings)};
  WEIR_RETURN_IF_ERROR(In(source.string(), CheckProtocol(state.protocol, table.warnings)));
  WEIR_ASSIGN_OR_RETURN(table.schema, In(state.metadata_file.string(), SchemaOf(state.metadata)));
  std::error_code ignored;
  table.location = canonical(TableFolder(source), ignored).string();
  if (table.name.empty()) table.name = LastSegment(table.location);
  return table;
}

}  // namespace weir::connectors
