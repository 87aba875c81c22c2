#pragma once

#include "connectors/common/table_files.h"

namespace weir::connectors {

// A Delta table's folder, or its _delta_log. Only the log is read.
class DeltaReader final : public TableReader {
 public:
  bool Recognizes(const std::filesystem::path& source) const override;
  Result<SourceTable> Read(const std::filesystem::path& source) const override;
};

}  // namespace weir::connectors
