// A Snowflake account's tables and views, through the SQL API.
#pragma once

#include <memory>

#include "connectors/common/access.h"
#include "connectors/common/connector.h"

namespace weir::connectors::snowflake {

Result<std::unique_ptr<Connector>> Open(const Access& access);

}  // namespace weir::connectors::snowflake
