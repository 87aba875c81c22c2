// Iceberg's rules for changing a table's schema, which a catalog need not check. No I/O.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/json.h"
#include "base/result.h"

namespace weir::connectors::iceberg_rest {

struct Wish {
  Json schema;  // one that formats/iceberg reads
  // Whether the table is to have just this schema. Or else it need only hold its rows, and keeps
  // its further columns, its order, its wider types and its defaults.
  bool is_exact = false;
  // The ids that mean the same field in `schema` and in the table. Others are paired by name.
  std::set<int64_t> shared_ids;
  std::map<std::string, std::vector<std::string>> aliases;  // by path
  std::set<std::string> droppable;                          // paths
};

struct Evolution {
  Json schema;  // with the table's ids
  int64_t last_column_id = 0;
  int64_t format_version = 2;
  std::vector<std::string> changes;   // none if the table is as wished
  std::vector<std::string> notes;     // where it stays different
  std::vector<std::string> refusals;  // if there are any, `schema` must not be committed
};

// `metadata` is the table's, or null for one that is yet to be created.
Result<Evolution> Evolve(const Json& metadata, const Wish& wish);

}  // namespace weir::connectors::iceberg_rest
