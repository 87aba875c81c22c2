// One database of a PostgreSQL server, from its system catalogs.
#pragma once

#include <memory>

#include "connectors/common/access.h"
#include "connectors/common/connector.h"

namespace weir::connectors::postgres {

Result<std::unique_ptr<Connector>> Open(const Access& access);

}  // namespace weir::connectors::postgres
