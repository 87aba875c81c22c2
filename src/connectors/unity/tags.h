// Databricks' tags, which are not in a table's description.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "connectors/unity/columns.h"
#include "connectors/unity/workspace.h"

namespace weir::connectors::unity {

// Each is "key" or "key=value", and each list is sorted.
struct TableTags {
  std::vector<std::string> table;
  ColumnTags columns;
};

// For one scan.
class TagReader {
 public:
  TagReader(Workspace& workspace, Scan& scan) : workspace_(workspace), scan_(scan) {}

  // The REST route takes a request for each column, so a warehouse is asked instead where there is
  // one, once for a catalog. A scan of a few named tables does not wake it.
  Result<TableTags> Read(const Name& table, const Json& columns);

 private:
  using CatalogTags = std::map<Name, TableTags>;

  Result<CatalogTags> QueryCatalog(const std::string& catalog);
  Result<std::vector<std::string>> Assigned(std::string_view kind, const Name& entity);

  Workspace& workspace_;
  Scan& scan_;
  std::string catalog_;
  std::optional<CatalogTags> queried_;  // of `catalog_`
};

}  // namespace weir::connectors::unity
