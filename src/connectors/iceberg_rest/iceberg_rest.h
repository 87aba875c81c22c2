// The tables and views of an Iceberg REST catalog.
#pragma once

#include <memory>

#include "connectors/common/access.h"
#include "connectors/common/connector.h"

namespace weir::connectors::iceberg_rest {

Result<std::unique_ptr<Connector>> Open(const Access& access);

// The current schema in a table's or a view's metadata. Equal schemas come out equal.
Result<Json> SchemaIn(const Json& metadata);

}  // namespace weir::connectors::iceberg_rest
