// The ids of the graph's nodes. Neo4j and users' links keep them, so they must not change.
#pragma once

#include <string>
#include <string_view>

#include "store/store.h"

namespace weir::hub {

// "table:unity-catalog:main.sales.orders". One that is too long for Neo4j's index ends in a hash.
std::string NodeIdOf(std::string_view kind, std::string_view name);
std::string NodeIdOf(std::string_view kind, std::string_view context, std::string_view name);

// "schema:default:orders-value@2".
std::string SchemaNodeId(const store::Subject& subject, int version);
// What its fields' ids are made from. It has no version, so that they outlast one.
std::string SchemaStem(const store::Subject& subject);

// "field:schema:default:orders-value#amount". `holder` is a schema's stem or a dataset's id.
std::string FieldNodeId(std::string_view holder, std::string_view path);

}  // namespace weir::hub
