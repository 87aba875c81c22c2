#include "connectors/read_table.h"

#include "connectors/delta/delta.h"
#include "connectors/iceberg/iceberg.h"

namespace weir::connectors {

bool LooksLikeTable(const std::filesystem::path& source) {
  return DeltaReader().Recognizes(source) || IcebergReader().Recognizes(source);
}

Result<SourceTable> ReadTable(const std::filesystem::path& source) {
  if (std::error_code error; !exists(source, error)) {
    if (error) return Fail(ErrorKind::kIo, "{}: {}", source.string(), error.message());
    if (source.string().contains("://")) {
      return Fail(ErrorKind::kUnsupported, "{}: only tables on a local path can be imported",
                  WithoutPassword(source.string()));
    }
    return Fail(ErrorKind::kNotFound, "{}: no such file or folder", source.string());
  }
  const DeltaReader delta;
  const IcebergReader iceberg;
  for (const TableReader* reader : std::initializer_list<const TableReader*>{&delta, &iceberg}) {
    if (reader->Recognizes(source)) return reader->Read(source);
  }
  return Invalid("{}: not a table: it has no _delta_log folder and is no Iceberg metadata file",
                 source.string());
}

}  // namespace weir::connectors
