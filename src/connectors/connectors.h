#pragma once

#include <memory>

#include "connectors/common/access.h"
#include "connectors/common/connector.h"

namespace weir::connectors {

// Expands the source's variables, and connects nowhere yet.
Result<std::unique_ptr<Connector>> OpenConnector(const Source& source, AccessOptions options);

}  // namespace weir::connectors
