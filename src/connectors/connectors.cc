#include "connectors/connectors.h"

#include "connectors/delta/delta.h"
#include "connectors/iceberg/iceberg.h"

namespace weir::connectors {

Result<SourceTable> ReadTable(const std::filesystem::path& source) {
  if (std::error_code error; !exists(source, error)) {
    if (error) return Fail(ErrorKind::kIo, "{}: {}", source.string(), error.message());
    if (source.string().contains("://")) {
      return Fail(ErrorKind::kUnsupported, "{}: only tables on a local path can be imported",
                  WithoutPassword(source.string()));
    }
    return Fail(ErrorKind::kNotFound, "{}: no such file or folder", source.string());
  }
  const DeltaConnector delta;
  const IcebergConnector iceberg;
  for (const Connector* connector : std::initializer_list<const Connector*>{&delta, &iceberg}) {
    if (connector->Recognizes(source)) return connector->Read(source);
  }
  return Invalid("{}: not a table: it has no _delta_log folder and is no Iceberg metadata file",
                 source.string());
}

}  // namespace weir::connectors
