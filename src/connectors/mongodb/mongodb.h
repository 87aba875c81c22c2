// MongoDB's collections, from their validators or else from some of their documents.
#pragma once

#include <memory>

#include "connectors/common/access.h"
#include "connectors/common/connector.h"

namespace weir::connectors::mongodb {

Result<std::unique_ptr<Connector>> Open(const Access& access);

}  // namespace weir::connectors::mongodb
