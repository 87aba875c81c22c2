// The tables that Microsoft Purview's Data Map has catalogued.
#pragma once

#include <memory>

#include "connectors/common/access.h"
#include "connectors/common/connector.h"

namespace weir::connectors::purview {

Result<std::unique_ptr<Connector>> Open(const Access& access);

}  // namespace weir::connectors::purview
