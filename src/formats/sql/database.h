// What the statements that were read so far have made.
#pragma once

#include <deque>
#include <memory>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "formats/sql/table.h"
#include "formats/sql/type_parser.h"

namespace weir::sql {

struct CreatedType : UserType {
  // The type of `field`, unless it is a domain. ALTER TYPE reaches existing columns through it.
  std::shared_ptr<Type> shared;
};

class Database {
 public:
  explicit Database(Dialect dialect);
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;

  Dialect dialect() const { return dialect_; }
  TypeParser& types() { return types_; }
  std::deque<Table>& tables() { return tables_; }
  std::vector<Finding>& warnings() { return warnings_; }
  void Warn(const Cursor& where, std::string_view rule, std::string_view detail);

  // Where names without a schema are looked for; new ones go into the first.
  void SetSearchPath(std::vector<std::string> schemas) { schemas_ = std::move(schemas); }
  void SetCatalog(std::string catalog) { catalog_ = std::move(catalog); }
  QualifiedName NewName(QualifiedName name) const;

  // It has no name until it is published, so that CREATE OR REPLACE can still see the old one.
  Table& NewTable() { return tables_.emplace_back(dialect_); }
  void Publish(Table& table, QualifiedName name);
  void Drop(Table& table);
  Table* FindTable(const QualifiedName& name) const;
  // Null, with a warning unless the name is one that was passed over, such as a view's.
  Table* NeedTable(const Cursor& where, const QualifiedName& name);
  void PassOver(const QualifiedName& name) { passed_over_.insert(Key({name.back()})); }

  void PublishType(const QualifiedName& name, CreatedType type);
  CreatedType* FindType(const QualifiedName& name);
  void DropType(const QualifiedName& name);

  // A column may repeat an inherited one. Any other repetition must be of the same type.
  Result<Column*> AddColumn(const Cursor& where, Table& table, Column column);
  Status AddRule(const Cursor& where, Table& table, Rule rule);
  // Finds a foreign key's parent, if the script has created it.
  void BindParent(Rule& rule) const;
  void AddIndex(const std::string& name, Table& table) { indexes_[Key({name})] = &table; }
  Table* FindIndex(const std::string& name) const;

  // LIKE, INHERITS and domains make much of little text, so what they copy is limited.
  Status Spend(const Cursor& where, size_t bytes);

 private:
  std::string Key(const QualifiedName& name) const;
  // The keys that a name may stand for, likeliest first.
  std::vector<std::string> Candidates(const QualifiedName& name) const;

  Dialect dialect_;
  std::vector<Finding> warnings_;
  TypeParser types_;
  std::string catalog_;
  std::vector<std::string> schemas_;
  std::deque<Table> tables_;
  std::unordered_map<std::string, Table*> tables_by_name_;
  std::unordered_map<std::string, Table*> indexes_;
  std::unordered_map<std::string, CreatedType> types_by_name_;
  std::unordered_set<std::string> passed_over_;
  size_t spent_ = 0;
};

// About how many bytes a copy takes.
size_t WeightOf(const Field& field);

}  // namespace weir::sql
