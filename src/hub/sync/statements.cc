#include "hub/sync/statements.h"

#include <algorithm>

#include "base/text.h"
#include "formats/sql/quote.h"
#include "formats/sql/table_writer.h"
#include "hub/sync/columns.h"
#include "migrate/migration.h"
#include "schema/walk.h"

namespace weir::hub::sync {
namespace {

using connectors::Name;

std::string AlterColumn(const Name& table, const Field& column, std::string_view change) {
  return Format("ALTER TABLE {} ALTER COLUMN {} {}", sql::QuoteName(table, sql::kSpark),
                sql::QuoteName(column.name, sql::kSpark), change);
}

void AddTagStatements(const Name& table, const std::vector<std::string>& before,
                      const Field& column, Script& script) {
  std::vector<std::string> set;
  std::vector<std::string> unset;
  for (const std::string& tag : column.tags) {
    if (std::ranges::contains(before, tag)) continue;
    const std::string_view key = TagKey(tag);
    set.push_back(
        Format("{} = {}", sql::QuoteString(key, sql::kSpark),
               sql::QuoteString(tag.substr(std::min(tag.size(), key.size() + 1)), sql::kSpark)));
  }
  for (const std::string& tag : before) {
    if (std::ranges::contains(column.tags, TagKey(tag), TagKey)) continue;
    unset.push_back(sql::QuoteString(TagKey(tag), sql::kSpark));
    script.drops.push_back(Format("the tag {} of {}", TagKey(tag), column.name));
  }
  for (const auto& [verb, tags] : {std::pair("SET", &set), std::pair("UNSET", &unset)}) {
    if (tags->empty()) continue;
    script.statements.push_back(
        AlterColumn(table, column, Format("{} TAGS ({})", verb, Join(*tags, ", "))));
    ++script.tag_statements;
  }
}

// A column under another name than the schema's would be taken for a new one by every later sync.
Status RequireOwnNames(const std::vector<Finding>& losses) {
  const auto renamed = std::ranges::find(losses, "name", &Finding::rule);
  if (renamed == losses.end()) return {};
  return Fail(ErrorKind::kUnsupported, "{}: a column cannot have this name", renamed->path);
}

void JudgeMigration(const migrate::Migration& migration, Script& script) {
  for (const Finding& warning : migration.warnings) {
    if (warning.rule == "data_loss") script.drops.push_back("the column " + warning.path);
    // Databricks can, for a column. Weir says afterwards where a nested field has stayed optional.
    if (warning.rule == "unsupported" && !warning.detail.contains("NOT NULL")) {
      script.obstacle = Format("{}: {}", warning.path, warning.detail);
    }
    if (warning.rule == "type")
      script.warnings.push_back(Format("{}: {}", warning.path, warning.detail));
  }
  const auto rewrites = [](const std::string& text) { return text.starts_with("UPDATE "); };
  if (std::ranges::any_of(migration.statements, rewrites)) {
    script.obstacle = "a type cannot change in place, and a sync rewrites no rows";
  }
}

}  // namespace

Result<Script> CreateScript(const Name& table, const Schema& wanted, bool is_iceberg) {
  if (wanted.fields().empty()) return Invalid("a table needs a column");
  sql::Output output(sql::kSpark, wanted.format);
  sql::WrittenTable written{.name = table};
  WEIR_RETURN_IF_ERROR(sql::WriteTable(wanted.root, output, written));
  WEIR_RETURN_IF_ERROR(RequireOwnNames(output.TakeLosses()));
  std::vector<std::string> columns;
  for (const Field& field : wanted.fields())
    columns.push_back(written.columns.at(field.name).definition);
  std::string text =
      Format("CREATE TABLE {} (\n  {}\n) USING {}", sql::QuoteName(table, sql::kSpark),
             Join(columns, ",\n  "), is_iceberg ? "ICEBERG" : "DELTA");
  text += output.InlineComment("", wanted.root.doc);
  const auto needs_mapping = [](const FlatField& row) {
    return row.field != nullptr && row.field->name.find_first_of(" ,;()=") != std::string::npos;
  };
  if (!is_iceberg && std::ranges::any_of(Flatten(wanted).fields, needs_mapping)) {
    text += " TBLPROPERTIES ('delta.columnMapping.mode' = 'name')";
  }
  Script script{.statements = {std::move(text)}};
  for (const Field& field : wanted.fields()) AddTagStatements(table, {}, field, script);
  return script;
}

Result<Script> AlterScript(const Name& table, const Schema& live, const Schema& wanted,
                           bool is_iceberg) {
  WEIR_ASSIGN_OR_RETURN(
      const migrate::Migration migration,
      migrate::Migrate(
          live, wanted,
          {.dialect = "spark", .table = sql::JoinName(table), .allow_data_loss = true}));
  WEIR_RETURN_IF_ERROR(RequireOwnNames(migration.warnings));
  Script script;
  JudgeMigration(migration, script);
  const std::string head = Format("ALTER TABLE {} ", sql::QuoteName(table, sql::kSpark));
  for (const std::string& statement : migration.statements) {
    // These switch on what Delta needs, and Iceberg has anyway.
    if (is_iceberg && statement.starts_with(head + "SET TBLPROPERTIES")) continue;
    script.renames |= statement.starts_with(head + "RENAME");
    if (statement.starts_with(head + "DROP") && script.drops.empty()) script.drops = {"a column"};
    script.statements.push_back(statement);
  }
  const std::vector<Field>& columns = wanted.fields();
  const std::vector<const Field*> before = Counterparts(columns, live.fields(), /*by_id=*/true);
  for (size_t i = 0; i < columns.size(); ++i) {
    if (!columns[i].nullable && (before[i] == nullptr || before[i]->nullable)) {
      script.statements.push_back(AlterColumn(table, columns[i], "SET NOT NULL"));
    }
  }
  for (size_t i = 0; i < columns.size(); ++i) {
    AddTagStatements(table, before[i] ? before[i]->tags : std::vector<std::string>(), columns[i],
                     script);
  }
  return script;
}

Script DropScript(const Name& table) {
  return {.statements = {"DROP TABLE " + sql::QuoteName(table, sql::kSpark)},
          .drops = {"the table"}};
}

std::string CreateSchemaStatement(const Name& table) {
  return "CREATE SCHEMA IF NOT EXISTS " + sql::QuoteName(Name{table[0], table[1]}, sql::kSpark);
}

}  // namespace weir::hub::sync
