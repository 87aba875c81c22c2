// What Snowflake's catalog says of a table, as a CREATE TABLE.
#pragma once

#include <string>
#include <vector>

#include "connectors/common/connector.h"
#include "connectors/snowflake/sql_api.h"

namespace weir::connectors::snowflake {

// One table's rows of each, in any order.
struct TableFacts {
  Rows columns;       // INFORMATION_SCHEMA.COLUMNS
  Rows fields;        // INFORMATION_SCHEMA.FIELDS
  Rows elements;      // INFORMATION_SCHEMA.ELEMENT_TYPES
  Rows tags;          // TAG_REFERENCES_ALL_COLUMNS
  Rows primary_key;   // SHOW PRIMARY KEYS
  Rows unique_keys;   // SHOW UNIQUE KEYS
  Rows foreign_keys;  // SHOW IMPORTED KEYS
  Rows described;     // DESCRIBE TABLE, if it NeedsDescribing
};

// The views leave out a vector's size, and NOT NULL and precisions within a structured type.
bool NeedsDescribing(const TableFacts& facts);

Result<std::string> CreateTable(const Name& name, const TableFacts& facts);

// "DB.SCHEMA.TAG=value": the table's own, and those that it inherits.
std::vector<std::string> TagsOfTable(const TableFacts& facts);

}  // namespace weir::connectors::snowflake
