// The tables and views of one BigQuery project, through the REST API.
#pragma once

#include <memory>

#include "connectors/common/access.h"
#include "connectors/common/connector.h"

namespace weir::connectors::bigquery {

Result<std::unique_ptr<Connector>> Open(const Access& access);

}  // namespace weir::connectors::bigquery
