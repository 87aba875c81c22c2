#include "formats/sql/database.h"

#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "schema/spelling.h"

namespace weir::sql {

Database::Database(Dialect dialect)
    : dialect_(dialect),
      types_(warnings_, [this](const QualifiedName& name) { return FindType(name); }) {}

void Database::Warn(const Cursor& where, std::string_view rule, std::string_view detail) {
  warnings_.push_back({std::string(rule), "", where.Place().append(detail)});
}

std::string Database::Key(const QualifiedName& name) const {
  return NameKey(JoinName(name), dialect_);
}

QualifiedName Database::NewName(QualifiedName name) const {
  if (name.size() == 1 && !schemas_.empty()) name.insert(name.begin(), schemas_[0]);
  if (name.size() == 2 && !catalog_.empty()) name.insert(name.begin(), catalog_);
  return name;
}

std::vector<std::string> Database::Candidates(const QualifiedName& name) const {
  std::vector<std::string> keys = {Key(NewName(name)), Key(name)};
  const std::string home = dialect_ == kSqlServer           ? "dbo"
                           : (kSpark | kHive).Has(dialect_) ? "default"
                                                            : FoldName("public", dialect_);
  if (name.size() == 1) {
    for (const std::string& schema : schemas_) keys.push_back(Key({schema, name[0]}));
    keys.push_back(Key({home, name[0]}));
  } else {
    if (name.size() > 2) keys.push_back(Key({name.end() - 2, name.end()}));
    if (Key({name[name.size() - 2]}) == Key({home})) keys.push_back(Key({name.back()}));
  }
  return keys;
}

void Database::Publish(Table& table, QualifiedName name) {
  if (const auto old = tables_by_name_.find(Key(table.name));
      old != tables_by_name_.end() && old->second == &table) {
    tables_by_name_.erase(old);
  }
  table.name = std::move(name);
  table.is_dropped = false;
  Table* replaced = std::exchange(tables_by_name_[Key(table.name)], &table);
  if (replaced != nullptr) replaced->is_dropped = true;
}

void Database::Drop(Table& table) {
  tables_by_name_.erase(Key(table.name));
  table.is_dropped = true;
}

Table* Database::FindTable(const QualifiedName& name) const {
  for (const std::string& key : Candidates(name)) {
    if (const auto found = tables_by_name_.find(key); found != tables_by_name_.end()) {
      return found->second;
    }
  }
  return nullptr;
}

Table* Database::NeedTable(const Cursor& where, const QualifiedName& name) {
  Table* table = FindTable(name);
  if (table == nullptr && passed_over_.insert(Key({name.back()})).second) {
    Warn(where, "unknown_table",
         Format("the file has not created {}; what it says of it is passed over", JoinName(name)));
  }
  return table;
}

void Database::PublishType(const QualifiedName& name, CreatedType type) {
  if (type.shared) type.shared->name = JoinName(name);
  types_by_name_.insert_or_assign(Key(name), std::move(type));
}

CreatedType* Database::FindType(const QualifiedName& name) {
  if (types_by_name_.empty()) return nullptr;
  for (const std::string& key : Candidates(name)) {
    if (const auto found = types_by_name_.find(key); found != types_by_name_.end()) {
      return &found->second;
    }
  }
  return nullptr;
}

void Database::DropType(const QualifiedName& name) {
  for (const std::string& key : Candidates(name)) {
    if (types_by_name_.erase(key) > 0) return;
  }
}

Result<Column*> Database::AddColumn(const Cursor& where, Table& table, Column column) {
  WEIR_RETURN_IF_ERROR(types_.CountField(where));
  WEIR_RETURN_IF_ERROR(
      Spend(where, WeightOf(column.field) + column.generated.tokens.size() * sizeof(Token)));
  Column* earlier = table.Find(column.field.name);
  if (earlier == nullptr) return &table.Append(std::move(column));
  Field& field = earlier->field;
  if (DetailedTypeName(*field.type) != DetailedTypeName(*column.field.type)) {
    return where.Refuse(Format("the column {} is named twice", field.name));
  }
  if (!earlier->is_inherited) {
    Warn(where, "repeated_column",
         Format("the column {} is named twice; the first counts", field.name));
    return earlier;
  }
  field.nullable &= column.field.nullable;
  if (column.field.default_value) field.default_value = column.field.default_value;
  for (const auto& [key, value] : column.field.attributes.members())
    field.attributes.Set(key, value);
  return earlier;
}

Status Database::AddRule(const Cursor& where, Table& table, Rule rule) {
  WEIR_RETURN_IF_ERROR(Spend(where, sizeof(Rule) + rule.condition.tokens.size() * sizeof(Token) +
                                        rule.column_names.size() * sizeof(std::string)));
  rule.columns.clear();
  for (const std::string& name : rule.column_names) {
    rule.columns.push_back(table.Find(name));
    if (rule.columns.back() != nullptr) continue;
    Warn(where, "unknown_column",
         Format("a constraint names {}, which is no column; it is passed over", name));
    return {};
  }
  table.Bind(rule.condition);
  std::unordered_set<const Column*> seen = {nullptr};
  for (const Column* column : rule.condition.columns) {
    if (seen.insert(column).second) rule.columns.push_back(column);
  }
  BindParent(rule);
  table.Add(std::move(rule));
  return {};
}

void Database::BindParent(Rule& rule) const {
  if (rule.kind != Rule::Kind::kForeignKey) return;
  if (!rule.parent_columns.empty() && !rule.parent->is_dropped) return;
  // A migration may put a new table in the parent's place.
  const Table* parent = FindTable(rule.parent_name);
  if (parent == nullptr) return;
  rule.parent = parent;
  rule.parent_columns.clear();
  for (const std::string& name : rule.parent_column_names) {
    rule.parent_columns.push_back(rule.parent->Find(name));
  }
  if (const Rule* key = rule.parent->PrimaryKey();
      key != nullptr && rule.parent_columns.empty() && key->columns.size() == rule.columns.size()) {
    rule.parent_columns = key->columns;
  }
  if (std::ranges::contains(rule.parent_columns, nullptr)) rule.parent_columns.clear();
}

Table* Database::FindIndex(const std::string& name) const {
  const auto found = indexes_.find(Key({name}));
  return found == indexes_.end() ? nullptr : found->second;
}

Status Database::Spend(const Cursor& where, size_t bytes) {
  constexpr size_t kMostBytes = 8 * kMaxSchemaBytes;
  spent_ += bytes;
  if (spent_ <= kMostBytes) return {};
  return Fail(ErrorKind::kLimit, "{}the tables unfold beyond the limit of {} MiB", where.Place(),
              kMostBytes >> 20);
}

size_t WeightOf(const Field& field) {
  size_t bytes = sizeof(Field) + field.name.size() + field.doc.size() + field.source_type.size() +
                 field.constraints.pattern.size() + ToJson(field.attributes).size() +
                 ToJson(field.default_value.value_or(Json())).size();
  for (const std::string& tag : field.tags) bytes += sizeof(std::string) + tag.size();
  return bytes;
}

}  // namespace weir::sql
