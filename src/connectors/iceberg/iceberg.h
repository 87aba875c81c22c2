#pragma once

#include "connectors/common/connector.h"

namespace weir::connectors {

// An Iceberg metadata file, plain or gzipped, or the folder of a table with a version hint.
class IcebergConnector final : public Connector {
 public:
  bool Recognizes(const std::filesystem::path& source) const override;
  Result<SourceTable> Read(const std::filesystem::path& source) const override;
};

}  // namespace weir::connectors
