// A Hive metastore, over Thrift: catalog.database.table.
#pragma once

#include <memory>

#include "connectors/common/access.h"
#include "connectors/common/connector.h"

namespace weir::connectors::hive {

Result<std::unique_ptr<Connector>> Open(const Access& access);

}  // namespace weir::connectors::hive
