#include "hub/targets/snowflake_tables.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "compare/table_evolution.h"
#include "formats/sql/table_writer.h"
#include "hub/discovery/survey.h"
#include "hub/stored_imports.h"
#include "migrate/migration.h"
#include "schema/walk.h"

namespace weir::hub::targets {
namespace {

constexpr const char* kSnowflake = "snowflake";  // the platform, and the dialect

// Snowflake keeps a name that is not quoted in upper case.
Result<std::optional<store::Subject>> ImportedTable(const store::Store& store,
                                                    const std::string& name) {
  for (const std::string& spelling : {name, ToUpper(name)}) {
    WEIR_ASSIGN_OR_RETURN(const store::Reference reference, store::ParseSubjectName(spelling));
    WEIR_ASSIGN_OR_RETURN(std::vector<store::Subject> found, store.Candidates(reference));
    std::erase_if(found, [](const store::Subject& subject) {
      return subject.platform != kSnowflake ||
             !subject.settings[kDiscoveryKey]["droppedAt"].is_null();
    });
    if (found.size() > 1) return store::Ambiguous(found);
    if (!found.empty()) return found.front();
  }
  return std::nullopt;
}

Result<migrate::Migration> CreateScript(const Schema& schema, const std::string& name) {
  sql::Output output(sql::kSnowflake, schema.format);
  sql::WrittenTable table{.name = connectors::NameOfSubject(ToUpper(name))};
  if (std::ranges::contains(table.name, "")) return Invalid("a part of the table's name is empty");
  WEIR_RETURN_IF_ERROR(sql::WriteTable(schema.root, output, table));
  if (table.text.empty()) return Invalid("it has no fields, and a table needs a column");
  std::vector<Finding> losses = output.TakeLosses();
  std::erase_if(losses, [](const Finding& loss) { return loss.rule == "id"; });
  return migrate::Migration{std::move(table.text), std::move(losses)};
}

bool ColumnHolds(const Type& column, const Type& value) {
  if (column.Is<VariantType>()) return IsContainer(value) || value.Is<UnionType>();
  if (column.Is<TimeType>() && value.Is<TimeType>()) {
    return column.As<TimeType>()->unit >= value.As<TimeType>()->unit;
  }
  if (column.Is<TimestampType>() && value.Is<TimestampType>()) {
    const TimestampType& held = *column.As<TimestampType>();
    const TimestampType& given = *value.As<TimestampType>();
    return held.is_instant == given.is_instant && held.unit >= given.unit;
  }
  // Delta's widening is the rule for any decimal that has room for a number's digits.
  return column.Is<DecimalType>() && TablePromotes(value, column, Dialect::Table::kDelta);
}

// Snowflake makes every integer NUMBER(38,0), and times nanoseconds. Narrowing such a column would
// rewrite the table for nothing.
Schema WithRoomierTypesOf(const Schema& table, Schema wanted) {
  std::map<std::string, TypePtr> columns;
  for (const Field& column : table.fields()) columns.emplace(ToUpper(column.name), column.type);
  if (!wanted.root.type->Is<StructType>()) return wanted;
  Type row = *wanted.root.type;
  for (Field& field : std::get<StructType>(row.shape).fields) {
    const auto column = columns.find(ToUpper(field.name));
    if (column != columns.end() && ColumnHolds(*column->second, *field.type)) {
      field.type = column->second;
    }
  }
  wanted.root.type = MakeType(std::move(row));
  return wanted;
}

Result<migrate::Migration> AlterScript(const store::Store& store, const store::Subject& table,
                                       const Schema& schema) {
  WEIR_ASSIGN_OR_RETURN(const store::Version latest, store.Read(table, table.Latest()));
  WEIR_ASSIGN_OR_RETURN(const Document old, ReadStored(store, latest));
  return migrate::Migrate(
      old.schema, WithRoomierTypesOf(old.schema, schema),
      {.dialect = kSnowflake, .table = sql::JoinName(connectors::NameOfSubject(table.name))});
}

}  // namespace

Status PlanSnowflakeTable(const store::Store& store, const Config& config, Assignment& assignment) {
  TargetStatus& status = assignment.status;
  WEIR_ASSIGN_OR_RETURN(const Document document, ReadStored(store, assignment.version));
  WEIR_ASSIGN_OR_RETURN(
      const Rewritten wanted,
      MapTypes(document.schema, config.type_mappings, SchemaFormat::kSql, {.dialect = kSnowflake}));
  WEIR_ASSIGN_OR_RETURN(const std::optional<store::Subject> table,
                        ImportedTable(store, status.name));
  WEIR_ASSIGN_OR_RETURN(migrate::Migration script, table
                                                       ? AlterScript(store, *table, wanted.schema)
                                                       : CreateScript(wanted.schema, status.name));
  for (const Finding& warning : script.warnings) {
    status.notes.push_back(warning.path + (warning.path.empty() ? "" : ": ") + warning.detail);
  }
  status.state = script.is_empty ? State::kInSync : State::kManual;
  if (!script.is_empty) status.ddl = std::move(script.text);
  return {};
}

}  // namespace weir::hub::targets
