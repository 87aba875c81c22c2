// The SVV views run on the compute nodes and the pg_ tables on the leader, so no query joins them.
#pragma once

#include "connectors/redshift/data_api.h"

namespace weir::connectors::redshift {

// Every row starts with these.
enum RowStart { kSchema, kTable };

enum TableField { kTableType = 2, kTableComment };
inline constexpr Query kTablesQuery = {R"(
SELECT schema_name, table_name, table_type, remarks
FROM svv_all_tables WHERE database_name = current_database()
ORDER BY schema_name, table_name)",
                                       4};

enum ColumnField { kColumn = 2, kType, kLength, kPrecision, kScale, kNullable, kDefault, kComment };
inline constexpr Query kColumnsQuery = {R"(
SELECT schema_name, table_name, column_name, data_type, character_maximum_length,
  numeric_precision, numeric_scale, is_nullable, column_default, remarks
FROM svv_all_columns WHERE database_name = current_database() AND schema_name = :schema
ORDER BY table_name, ordinal_position)",
                                        10};

// The same of late-binding views. This view lacks what other clusters share.
inline constexpr Query kLateColumnsQuery = {R"(
SELECT table_schema, table_name, column_name, data_type, character_maximum_length,
  numeric_precision, numeric_scale, is_nullable, column_default, remarks
FROM svv_columns WHERE table_schema = :schema
ORDER BY table_name, ordinal_position)",
                                            10};

enum KeyField { kKeyClause = 2 };
inline constexpr Query kKeysQuery = {R"(
SELECT n.nspname, c.relname, pg_get_constraintdef(k.oid)
FROM pg_constraint k JOIN pg_class c ON c.oid = k.conrelid
  JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE k.contype = 'p')",
                                     3};

// Also those that the user has no right to.
inline constexpr Query kExistingQuery = {R"(
SELECT n.nspname, c.relname FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE c.relkind IN ('r', 'v'))",
                                         2};

}  // namespace weir::connectors::redshift
