// A table's change in Databricks' SQL.
#pragma once

#include <string>
#include <vector>

#include "connectors/common/connector.h"

namespace weir::hub::sync {

struct Script {
  std::vector<std::string> statements;  // without semicolons
  size_t tag_statements = 0;            // the last so many
  std::vector<std::string> drops;       // "the column a.b"
  bool renames = false;
  std::string obstacle;  // why it is not for a program to run; or empty
  std::vector<std::string> warnings;
};

// The schemas are from MergeColumns.
Result<Script> CreateScript(const connectors::Name& table, const Schema& wanted, bool is_iceberg);
Result<Script> AlterScript(const connectors::Name& table, const Schema& live, const Schema& wanted,
                           bool is_iceberg);
Script DropScript(const connectors::Name& table);

std::string CreateSchemaStatement(const connectors::Name& table);

}  // namespace weir::hub::sync
