#pragma once

#include <map>
#include <string>

#include "connectors/unity/tags.h"
#include "connectors/unity/workspace.h"

namespace weir::connectors::unity {

// What is read of Databricks besides the tables, each at the cost of further requests.
struct Extras {
  bool tags = true;
  bool lineage = true;
  bool column_lineage = true;
};

// These take Unity Catalog's TableInfo.
Name NameOfTable(const Json& info);
std::string MarkOfTable(const Json& info);

// Completes a TableInfo from the other routes. For one scan.
class TableDescriber {
 public:
  TableDescriber(Workspace& workspace, Extras extras, Scan& scan)
      : workspace_(workspace), extras_(extras), scan_(scan), tags_(workspace, scan) {}

  Result<SourceObject> Describe(const Json& info);

 private:
  Result<ColumnTags> AddTags(const Json& info, SourceObject& table);
  void AddLineage(const Json& info, SourceObject& table);
  // Nothing if the Iceberg endpoint is absent or refuses.
  Result<std::optional<Json>> IcebergSchema(const Json& info);
  Result<Json> LoadIcebergTable(const Json& info);

  Workspace& workspace_;
  Extras extras_;
  Scan& scan_;
  TagReader tags_;
  std::map<std::string, std::string> iceberg_routes_;  // by catalog
};

}  // namespace weir::connectors::unity
