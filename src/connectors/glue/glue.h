// AWS Glue, whose one endpoint serves two catalogs.
#pragma once

#include <memory>

#include "connectors/common/access.h"
#include "connectors/common/connector.h"

namespace weir::connectors::glue {

// The Data Catalog: catalog.database.table.
Result<std::unique_ptr<Connector>> OpenTables(const Access& access);
// The Schema Registry: registry.schema.
Result<std::unique_ptr<Connector>> OpenSchemas(const Access& access);

}  // namespace weir::connectors::glue
