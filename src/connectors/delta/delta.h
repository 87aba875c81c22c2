#pragma once

#include "connectors/common/connector.h"

namespace weir::connectors {

// A Delta table's folder, or its _delta_log. Only the log is read.
class DeltaConnector final : public Connector {
 public:
  bool Recognizes(const std::filesystem::path& source) const override;
  Result<SourceTable> Read(const std::filesystem::path& source) const override;
};

}  // namespace weir::connectors
