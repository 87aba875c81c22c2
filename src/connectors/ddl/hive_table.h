// A table as a Hive metastore holds it, and as Glue does in imitation of one.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "connectors/common/connector.h"
#include "connectors/ddl/ddl.h"

namespace weir::connectors::ddl {

using Parameters = std::map<std::string, std::string, std::less<>>;

struct HiveTable {
  Table definition;  // named by database and table; its comment may be left to `parameters`
  Parameters parameters;
  std::string serde;  // the class that reads its files
  Parameters serde_parameters;
  std::string type;  // "MANAGED_TABLE", "VIRTUAL_VIEW"
  std::string location;
  std::string owner;
  // Its columns besides those of the partitions, if a schema registry holds them.
  SchemaFormat registered_format = SchemaFormat::kAvro;
  std::string registered_text;
};

// The schema is the Spark or Avro one among the parameters, which says more than the columns do, or
// else DDL. Fails if the catalog does not know the table's real columns.
Result<SourceObject> Describe(const std::string& catalog, HiveTable table, Scan& scan);

}  // namespace weir::connectors::ddl
