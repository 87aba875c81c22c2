// A table while a script is still changing it.
#pragma once

#include <list>
#include <string>
#include <unordered_map>
#include <vector>

#include "formats/sql/lexer.h"
#include "schema/schema.h"

namespace weir::sql {

struct Column;
class Table;

// Expressions and rules point at their columns, so renaming or dropping one touches nothing else.
struct Expression {
  std::vector<Token> tokens;
  std::vector<const Column*> columns;  // for each token, the column that it names, if any
};

struct Column {
  Field field;
  Expression generated;
  bool is_inherited = false;
  bool is_dropped = false;
};

struct Rule {
  enum class Kind { kPrimaryKey, kUnique, kForeignKey, kCheck, kExclusion };

  Kind kind = Kind::kCheck;
  std::string name;
  std::vector<std::string> column_names;  // as written
  std::vector<const Column*> columns;
  Expression condition;

  QualifiedName parent_name;  // of a foreign key
  std::vector<std::string> parent_column_names;
  const Table* parent = nullptr;  // if the script has created it
  std::vector<const Column*> parent_columns;
  Json actions = Json::Object();

  bool is_dropped = false;
};

class Table {
 public:
  explicit Table(Dialect dialect) : dialect_(dialect) {}

  // Dropped ones too.
  const std::list<Column>& columns() const { return columns_; }
  const std::vector<Rule>& rules() const { return rules_; }
  std::vector<Rule>& rules() { return rules_; }
  bool is_empty() const { return by_name_.empty(); }

  Column* Find(std::string_view column) const;
  // Its name must be free.
  Column& Append(Column column);
  // Before all others if `after` is null.
  void Move(const Column& column, const Column* after);
  void Rename(Column& column, std::string new_name);
  void Drop(Column& column);
  void DropAll();

  void Bind(Expression& expression) const;
  void BindGenerated();
  const Rule* PrimaryKey() const;
  // The rule's columns must be bound.
  void Add(Rule rule);
  // These say whether there is such a rule. The primary key is also called "primary".
  bool DropRule(std::string_view rule);
  bool RenameRule(std::string_view rule, std::string_view new_name);

  QualifiedName name;
  int line = 0;
  std::string doc;
  std::vector<std::string> tags;
  Json attributes = Json::Object();
  std::vector<Table*> heirs;  // by INHERITS or PARTITION OF
  bool is_partition = false;  // which shares its parent's keys, as a mere heir does not
  bool is_dropped = false;

 private:
  std::string DefaultName(const Rule& rule);

  Dialect dialect_;
  std::list<Column> columns_;
  std::unordered_map<std::string, std::list<Column>::iterator> by_name_;
  std::vector<Rule> rules_;
  std::unordered_map<std::string, size_t> rules_by_name_;
  std::unordered_map<std::string, int> default_names_;
};

// The rule as it would be written now that columns may have been renamed, and unbound. Nothing if
// it has lapsed with a column.
std::optional<Rule> CurrentRule(const Rule& rule, Dialect dialect);
std::string CurrentText(const Expression& expression, Dialect dialect);

// The table as a struct, with its rules as constraints and attributes.
TypePtr FinishTable(const Table& table, Dialect dialect);

}  // namespace weir::sql
