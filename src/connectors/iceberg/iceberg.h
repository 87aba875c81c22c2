#pragma once

#include "connectors/common/table_files.h"

namespace weir::connectors {

// An Iceberg metadata file, plain or gzipped, or the folder of a table with a version hint.
class IcebergReader final : public TableReader {
 public:
  bool Recognizes(const std::filesystem::path& source) const override;
  Result<SourceTable> Read(const std::filesystem::path& source) const override;
};

}  // namespace weir::connectors
