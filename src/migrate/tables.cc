#include "migrate/tables.h"

#include <algorithm>
#include <ranges>
#include <unordered_set>

#include "base/text.h"
#include "formats/sql/attributes.h"
#include "formats/sql/quote.h"
#include "formats/sql/writer.h"
#include "schema/walk.h"

namespace weir::migrate {
namespace {

namespace attribute = sql::attribute;

// Adds the names that the writer would avoid, but that can be quoted.
void AddOddNames(const Schema& schema, sql::Dialect dialect, std::set<std::string>& names) {
  for (const FlatField& row : Flatten(schema).fields) {
    if (row.field == nullptr) continue;
    const std::string& name = row.field->name;
    const bool is_substituted = (sql::kSpark | sql::kHive).Has(dialect) && name.contains("${");
    if (!name.empty() && !name.contains('\0') && !is_substituted &&
        sql::LegalName(name, sql::NameRole::kColumn, dialect) != name) {
      names.insert(name);
    }
  }
}

Field RowOf(const Schema& schema) {
  if (schema.root.type->Is<StructType>()) return schema.root;
  Field value = schema.root;
  value.name = "value";
  return {.type = MakeType(StructType{{value}})};
}

// Snowflake stores the unquoted `id` as ID, so an Avro field `id` is that column, and no rename.
Field WithFoldedNames(Field row, const Schema& old_schema, sql::Dialect dialect) {
  std::unordered_set<std::string> old_names;
  for (const Field& field : old_schema.fields()) old_names.insert(field.name);
  Type type = *row.type;
  std::vector<Field>& fields = std::get<StructType>(type.shape).fields;
  for (const Field& field : fields) old_names.erase(field.name);
  for (Field& field : fields) {
    std::string folded = sql::FoldName(field.name, dialect);
    if (old_names.erase(folded) > 0) field.name = std::move(folded);
  }
  row.type = MakeType(std::move(type));
  return row;
}

// The writer leaves out what an empty database lacks: sequences, functions, an extension's types.
// The database that is migrated has them.
void RestoreOwnText(const Field& field, sql::WrittenColumn& column) {
  if (column.default_value.empty() && column.generator.empty()) {
    column.default_value = field.attributes[attribute::kDefault].text();
  }
  const Json& own_type = field.attributes[attribute::kSqlType];
  if (own_type.is_null() || column.type.nest != sql::Nest::kNone) return;
  column.type.text = field.source_type;
  column.type.holds.attributes.Set(attribute::kSqlType, own_type);
}

Result<Table> WriteOne(const Field& row, const Schema& schema, const sql::QualifiedName& name,
                       const std::set<std::string>& odd_names, sql::Dialect dialect) {
  sql::Output output(dialect, schema.format);
  for (const std::string& odd : odd_names) output.KeepName(odd);
  output.ClaimObject(name);  // so that no type takes it
  Table table = {.written = {.name = name}, .is_own = output.is_own()};
  WEIR_RETURN_IF_ERROR(sql::WriteTable(row, output, table.written));
  table.written.losses = output.TakeLosses();

  const std::vector<Field>& fields = row.type->As<StructType>()->fields;
  if (table.written.columns.size() != fields.size()) return Invalid("two columns have one name");
  table.row.type = {.nest = sql::Nest::kStruct, .record = row.type};
  for (const Field& field : fields) {
    sql::WrittenColumn& column = table.written.columns.at(field.name);
    if (table.is_own) RestoreOwnText(field, column);
    table.row.type.members.push_back(
        {&field, column.name, column.type, column.is_required, column.doc});
  }
  return table;
}

std::vector<Finding> NewLosses(const Table& before, const Table& after, Target target) {
  const auto key = [](const Finding& loss) { return loss.path + '\0' + loss.detail; };
  std::unordered_set<std::string> known;
  for (const Finding& loss : before.written.losses) known.insert(key(loss));
  std::vector<Finding> losses;
  for (const Finding& loss : after.written.losses) {
    const bool shapes_rows = loss.rule == "type" || loss.rule == "name";
    // Ids and aliases have done their work once the fields are paired.
    const bool is_label =
        loss.rule == "id" || loss.rule == "aliases" || (loss.rule == "attributes" && after.is_own);
    if ((target == Target::kSql ? !is_label : shapes_rows) && !known.contains(key(loss))) {
      losses.push_back(loss);
    }
  }
  return losses;
}

void AddTypeNames(const Type& type, std::set<sql::QualifiedName>& names) {
  if (!type.name.empty() && !names.insert(sql::SplitName(type.name)).second) return;
  if (const auto* list = type.As<ListType>()) AddTypeNames(*list->element.type, names);
  if (const auto* members = type.As<StructType>()) {
    for (const Field& field : members->fields) AddTypeNames(*field.type, names);
  }
}

std::set<sql::QualifiedName> TypesOfOtherTables(const Schema& schema) {
  std::set<sql::QualifiedName> names;
  for (const TypePtr& table : schema.named_types | std::views::values) {
    if (table != schema.root.type) AddTypeNames(*table, names);
  }
  return names;
}

}  // namespace

const Json& Table::Attribute(const char* key) const {
  static const Json kAbsent;
  return is_own ? row.type.record->attributes[key] : kAbsent;
}

std::optional<sql::Dialect> NativeDialect(const Schema& schema) {
  if (schema.format == "spark") return sql::kSpark;
  if (schema.format == "bigquery") return sql::kBigQuery;
  const std::optional<sql::Dialect> dialect = sql::DialectOf(schema.format);
  return dialect > sql::kRedshift ? std::nullopt : dialect;
}

Result<Tables> WriteTables(const Schema& old_schema, const Schema& new_schema, sql::Dialect dialect,
                           const Options& options) {
  const bool alters = options.target == Target::kSql;
  const bool is_native = NativeDialect(old_schema) == dialect;
  const bool is_new_sql = sql::DialectOf(new_schema.format).has_value();
  sql::Output naming(dialect, old_schema.format);
  const sql::QualifiedName name =
      options.table.empty() ? naming.ClaimObject(sql::WantedName(old_schema, old_schema.name))
                            : sql::SplitName(options.table);
  if (std::ranges::contains(name, "")) return Invalid("a part of the table's name is empty");

  std::set<std::string> odd_names;
  if (is_native || !alters) AddOddNames(old_schema, dialect, odd_names);
  if (!alters) AddOddNames(new_schema, dialect, odd_names);
  Field new_row = RowOf(new_schema);
  if (is_native && !is_new_sql) new_row = WithFoldedNames(new_row, old_schema, dialect);

  Tables tables = {.dialect = dialect,
                   .title = std::string(naming.title()),
                   .name = sql::QuoteName(name, dialect),
                   .pairing = Dialect::Between(old_schema, new_schema),
                   .new_says_all = is_new_sql || old_schema.format == new_schema.format};
  // A name that differs only in case is renamed, and its values are not thrown away.
  tables.pairing.ignores_case = true;
  WEIR_ASSIGN_OR_RETURN(
      tables.before, In("OLD", WriteOne(RowOf(old_schema), old_schema, name, odd_names, dialect)));
  WEIR_ASSIGN_OR_RETURN(tables.after,
                        In("NEW", WriteOne(new_row, new_schema, name, odd_names, dialect)));
  if (tables.after.row.type.members.empty()) return Invalid("NEW has no fields");
  if (is_native && dialect == sql::kPostgres) tables.other_types = TypesOfOtherTables(old_schema);
  tables.losses = NewLosses(tables.before, tables.after, options.target);
  return tables;
}

}  // namespace weir::migrate
