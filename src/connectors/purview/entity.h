// Atlas entities, as tables.
#pragma once

#include <string>
#include <vector>

#include "connectors/common/connector.h"

namespace weir::connectors::purview {

// "mssql://sql.example.com/shop/dbo/orders" is {"sql_example_com", "shop", "dbo", "orders"}.
Name NameOfAsset(std::string_view qualified_name, const std::string& type);

bool IsActive(const Json& entity);

// The headers of the entities that `entity` is linked to under `relation`.
std::vector<Json> LinksOf(const Json& entity, std::string_view relation);

// All but its lineage. Its text is DDL, in the dialect of the system that holds the table.
Result<SourceObject> TableOf(const Name& name, const Json& entity, std::vector<Json> columns);

}  // namespace weir::connectors::purview
