// A catalog's list of columns as a CREATE TABLE statement.
#pragma once

#include <string>
#include <vector>

#include "connectors/common/connector.h"
#include "formats/sql/dialect.h"

namespace weir::connectors::ddl {

struct Column {
  std::string name;
  std::string type;  // as the source spells it, which may be any text
  std::string comment;
  std::string default_expression;  // likewise
  bool required = false;
};

struct Table {
  Name name;  // as the statement is to give it
  std::string comment;
  std::vector<Column> columns;
  std::vector<Column> partition_columns;  // further ones, as Hive has them
  std::vector<std::string> primary_key;
};

// A statement that reads back as exactly these columns. Fails, naming the column, on a type that is
// unknown or is more than a type.
Result<std::string> CreateTable(const Table& table, sql::Dialect dialect);

}  // namespace weir::connectors::ddl
