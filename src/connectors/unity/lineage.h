#pragma once

#include "connectors/unity/workspace.h"

namespace weir::connectors::unity {

// Adds to `table` the tables one hop away that Databricks has seen it made from or read into, and
// the origins of `columns`, which may be null.
Status ReadLineage(Workspace& workspace, const Json& columns, SourceObject& table);

}  // namespace weir::connectors::unity
