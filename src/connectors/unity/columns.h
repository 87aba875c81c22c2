// The three ways in which Databricks describes columns, each as Spark's StructType JSON. An error
// names the column; a table without columns is one too.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/json.h"
#include "connectors/unity/workspace.h"

namespace weir::connectors::unity {

using ColumnTags = std::map<std::string, std::vector<std::string>>;  // by the name in lower case

// From the `columns` of Unity Catalog's TableInfo.
Result<Json> StructOfColumns(const Json& columns, const ColumnTags& tags);
// From the `columns` of DESCRIBE TABLE EXTENDED ... AS JSON.
Result<Json> StructOfDescription(const Json& columns);
// From the rows of a plain DESCRIBE TABLE EXTENDED.
Result<Json> StructOfRows(const Rows& rows);

}  // namespace weir::connectors::unity
