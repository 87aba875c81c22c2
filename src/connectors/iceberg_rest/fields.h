// Questions about Iceberg's schema JSON and table metadata.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "connectors/iceberg_rest/evolution.h"

namespace weir::connectors::iceberg_rest {

// Of every field, element, key and value in a schema or a type.
std::set<int64_t> IdsIn(const Json& type);

// Whether each of the ids is of a required, exact scalar that only required structs enclose.
bool CanIdentify(const Json& schema, const std::set<int64_t>& ids);

// The transforms that the table's partitioning and sort order now apply to a field.
std::vector<std::string> TransformsOf(const Json& metadata, int64_t id);

// Whether two defaults of a field of that type are one value. Null stands for none.
bool IsSameDefault(const Json& type, const Json& a, const Json& b);

// For each field of the struct `wanted` at `path`, the one of `live` that it is, or null.
std::vector<const Json*> PairFields(const Json& wanted, const Json& live, const std::string& path,
                                    const Wish& wish);

}  // namespace weir::connectors::iceberg_rest
