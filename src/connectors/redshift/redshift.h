// One database of Amazon Redshift, from its system views, through the Data API.
#pragma once

#include <memory>

#include "connectors/common/access.h"
#include "connectors/common/connector.h"

namespace weir::connectors::redshift {

Result<std::unique_ptr<Connector>> Open(const Access& access);

}  // namespace weir::connectors::redshift
