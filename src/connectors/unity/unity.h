#pragma once

#include <memory>

#include "connectors/common/access.h"
#include "connectors/common/connector.h"

namespace weir::connectors::unity {

// Unity Catalog, open source or on Databricks.
Result<std::unique_ptr<Connector>> Open(const Access& access);

// A Databricks workspace's legacy hive_metastore, which only SQL reaches.
Result<std::unique_ptr<Connector>> OpenMetastore(const Access& access);

}  // namespace weir::connectors::unity
