#pragma once

#include "base/json.h"

namespace weir {

// `value`, with the members of every object in the order of their keys.
Json SortKeys(const Json& value);

// A Spark or Iceberg type without what is only spelling: the order of keys, spaces in "decimal(9,
// 2)", empty metadata, and the number that a table gave the schema.
Json NormalizeTableSchema(const Json& type);

}  // namespace weir
