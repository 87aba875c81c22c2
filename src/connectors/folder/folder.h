// A folder of schema files. Each file is a subject, named by the source and its path.
#pragma once

#include <memory>

#include "connectors/common/access.h"
#include "connectors/common/connector.h"

namespace weir::connectors::folder {

Result<std::unique_ptr<Connector>> Open(const Access& access);

}  // namespace weir::connectors::folder
