#pragma once

#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "formats/sql/column_writer.h"

namespace weir::sql {

struct ForeignKey {
  std::vector<std::string> columns;  // these three as the source names them
  std::string parent;
  std::vector<std::string> parent_columns;
  Json actions;  // an object that may have onDelete and onUpdate
};

struct WrittenTable {
  QualifiedName name;
  std::string text;  // its statements; empty if the dialect cannot have the table
  std::vector<Finding> losses;
  std::string doc;

  // For foreign keys, which come after all tables. Columns go by the source's names.
  std::unordered_map<std::string, WrittenColumn> columns;
  std::vector<std::string> primary_key;
  std::set<std::vector<std::string>> keys;  // the primary one and the unique ones
  std::vector<ForeignKey> foreign_keys;
};

// Fills in a table that has its name.
Status WriteTable(const Field& root, Output& output, WrittenTable& table);

// `("a", "b")` for the columns that the source names so; empty if the table lacks one.
std::string ColumnList(const WrittenTable& table, const std::vector<std::string>& columns,
                       Dialect dialect);

}  // namespace weir::sql
