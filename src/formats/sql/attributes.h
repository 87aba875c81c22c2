// The keys under which SQL keeps what the model has no place for. docs/formats/sql.md lists them.
#pragma once

namespace weir::sql::attribute {

// Of a column.
inline constexpr const char* kSqlType = "sqlType";  // that the model's type only approximates
inline constexpr const char* kDefault = "defaultExpression";
inline constexpr const char* kUpdate = "updateExpression";
inline constexpr const char* kGenerated = "generatedExpression";
inline constexpr const char* kVirtual = "virtual";
inline constexpr const char* kAutoIncrement = "autoIncrement";  // {always, start, increment}
inline constexpr const char* kCollation = "collation";
inline constexpr const char* kPolicy = "policy";
inline constexpr const char* kDomainChecks = "domainChecks";
inline constexpr const char* kOnDelete = "onDelete";
inline constexpr const char* kOnUpdate = "onUpdate";

// Of a table.
inline constexpr const char* kChecks = "checks";
inline constexpr const char* kExclusions = "exclusions";
inline constexpr const char* kUniqueKeys = "uniqueKeys";    // lists of columns
inline constexpr const char* kForeignKeys = "foreignKeys";  // {columns, table, references, on...}
inline constexpr const char* kPartitionBy = "partitionBy";
inline constexpr const char* kTags = "tags";

}  // namespace weir::sql::attribute
