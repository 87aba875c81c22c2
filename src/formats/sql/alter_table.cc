#include <unordered_set>
#include <utility>

#include "base/text.h"
#include "formats/sql/column_edits.h"
#include "formats/sql/columns.h"
#include "formats/sql/definitions.h"
#include "formats/sql/literals.h"
#include "formats/sql/rules.h"
#include "formats/sql/type_names.h"

namespace weir::sql {
namespace {

// What may follow ADD or DROP that is neither a column nor a constraint.
constexpr std::string_view kOtherObjects =
    "partition (|partition if|partition field|partition _ values|if not exists partition|"
    "if exists partition|row access|all row|search optimization|clustering key|system versioning|"
    "supplemental log|row filter|files (|data metric|branch _ as";

// MySQL's MODIFY and CHANGE give the whole definition again; Spark's CHANGE can be either kind.
bool IsRedefinition(Cursor cursor) {
  if ((kMySql | kHive).Has(cursor.dialect())) return cursor.Is("modify|change");
  return cursor.Take("change column @|change @") && !cursor.Is("type") &&
         IsTypeName(ToLower(cursor.Peek(1).text));
}

// Applies the actions of one statement to one table.
class Alteration {
 public:
  Alteration(const Cursor& cursor, Database& database, Table& table, bool is_heir)
      : cursor_(cursor), database_(database), table_(table), is_heir_(is_heir) {}

  Status Apply() {
    do {
      WEIR_RETURN_IF_ERROR(ApplyAction());
      cursor_.TakeUntil(",");
      for (Rule& rule : std::exchange(rules_, {})) {
        if (is_heir_ && !table_.is_partition && rule.kind != Rule::Kind::kCheck) continue;
        WEIR_RETURN_IF_ERROR(database_.AddRule(cursor_, table_, std::move(rule)));
      }
    } while (cursor_.Take(","));
    return {};
  }

 private:
  using Action = Status (Alteration::*)();

  Status ApplyAction() {
    cursor_.Take("with check|with nocheck");
    if (cursor_.Take("add"))
      return cursor_.Is(kOtherObjects) ? Status() : ForEach(&Alteration::Add);
    if (cursor_.Take("drop")) return cursor_.Is(kOtherObjects) ? Status() : Drop();
    if (cursor_.Take("rename")) return Rename();
    if (cursor_.Take("replace columns")) {
      table_.DropAll();
      return ForEach(&Alteration::Add);
    }
    if (IsRedefinition(cursor_)) return Redefine();
    if (cursor_.Take("alter|modify|change")) {
      const bool is_other = cursor_.Is(
          "constraint|index _ visible|index _ invisible|check|sortkey|"
          "distkey|diststyle|compound sortkey|encode auto|partition");
      return is_other ? Status() : ForEach(&Alteration::Change);
    }
    if (is_heir_) return {};
    if (cursor_.Take("set schema")) {
      WEIR_ASSIGN_OR_RETURN(std::string schema, cursor_.Name("a schema's name"));
      database_.Publish(table_, {std::move(schema), table_.name.back()});
    } else if (cursor_.Take("set tags|set tag")) {
      return ParseTags(cursor_, table_.tags);
    } else if (cursor_.Is("swap with|attach partition")) {
      return Link();
    }
    cursor_.Take("set");
    return TakeTableOption(cursor_, table_).transform([](bool) {});
  }

  // Applies `action` to one column, or to each of a list.
  Status ForEach(Action action) {
    cursor_.Take("columns|column");
    is_optional_ = cursor_.Take("if not exists|if exists");
    const bool is_bracketed = cursor_.Take("(");
    const bool is_list = is_bracketed || (kSnowflake | kSpark | kSqlServer).Has(cursor_.dialect());
    do {
      cursor_.Take("column");
      WEIR_RETURN_IF_ERROR((this->*action)());
      cursor_.TakeUntil(",|)");
    } while (is_list && !cursor_.Is(", add|, drop|, alter") && cursor_.Take(","));
    return is_bracketed ? cursor_.Expect(")") : Status();
  }

  Column* Need(const std::string& name) {
    Column* column = table_.Find(name);
    if (column == nullptr && !is_optional_ && !is_heir_) {
      database_.Warn(cursor_, "unknown_column",
                     Format("it has no column {}; the change is passed over", name));
    }
    return column;
  }

  // Applies `edit` to the field within a column that `path` names, if it is there.
  Status EditNested(const QualifiedName& path, const MemberEdit& edit, bool is_new = false) {
    Column* column = Need(path[0]);
    if (column == nullptr) return {};
    return EditMember(cursor_, database_, column->field, std::span(path).subspan(1),
                      [&](std::vector<Field>& members, auto found) -> Status {
                        if (is_new == (found == members.end())) return edit(members, found);
                        if (is_optional_) return {};
                        return cursor_.Refuse(Format("the field {} {}", JoinName(path),
                                                     is_new ? "exists" : "does not exist"));
                      });
  }

  Status Add() {
    if (cursor_.Take("constraint _ default|default")) return AddDefault();
    if (StartsRule(cursor_)) return ParseTableRule(cursor_, rules_);
    WEIR_ASSIGN_OR_RETURN(const QualifiedName path, cursor_.Qualified("a column's name"));
    if (is_optional_ && path.size() == 1 && table_.Find(path[0]) != nullptr) return {};
    const ColumnSubject subject(cursor_, JoinName(path));
    WEIR_ASSIGN_OR_RETURN(Column column, ParseColumn(cursor_, path.back(), database_, rules_));
    if (path.size() > 1) return AddNested(path, std::move(column.field));
    table_.Bind(column.generated);
    column.is_inherited = is_heir_;
    WEIR_ASSIGN_OR_RETURN(Column * added, database_.AddColumn(cursor_, table_, std::move(column)));
    return EndDefinition(*added);
  }

  Status AddNested(const QualifiedName& path, Field field) {
    WEIR_RETURN_IF_ERROR(database_.types().CountField(cursor_));
    SupplyNull(field);
    const auto insert = [&](std::vector<Field>& members, auto place) -> Status {
      if (cursor_.Take("first")) place = members.begin();
      if (cursor_.Take("after")) {
        place = FindMember(members, cursor_.Name("").value_or(""));
        if (place != members.end()) ++place;
      }
      members.insert(place, std::move(field));
      return {};
    };
    return EditNested(path, insert, /*is_new=*/true);
  }

  // T-SQL's DEFAULT (0) FOR column.
  Status AddDefault() {
    WEIR_ASSIGN_OR_RETURN(const Tokens expression, TakeExpression(cursor_));
    WEIR_RETURN_IF_ERROR(cursor_.Expect("for"));
    WEIR_ASSIGN_OR_RETURN(const std::string name, cursor_.Name("a column's name"));
    if (Column* column = Need(name)) SetDefault(expression, cursor_.dialect(), column->field);
    return {};
  }

  Status Place(const Column& column) {
    if (cursor_.Take("first")) table_.Move(column, nullptr);
    if (!cursor_.Take("after")) return {};
    WEIR_ASSIGN_OR_RETURN(const std::string name, cursor_.Name("a column's name"));
    if (const Column* after = Need(name)) table_.Move(column, after);
    return {};
  }

  Status EndDefinition(const Column& column) {
    WEIR_RETURN_IF_ERROR(Place(column));
    if (cursor_.AtEnd() || cursor_.Is(",|)|cascade|restrict") || cursor_.dialect() == kSqlServer) {
      return {};
    }
    return cursor_.Expected("',' or ';'");
  }

  Status Drop() {
    if (cursor_.Take("primary key")) {
      table_.DropRule("primary");
      return {};
    }
    const bool is_index = cursor_.Is("index _|key _") && !cursor_.Is("_ cascade|_ restrict");
    if (!cursor_.Take(is_index ? "_" : "constraint|foreign key|check")) {
      return ForEach(&Alteration::DropColumn);
    }
    const bool may_be_absent = cursor_.Take("if exists") || is_index || is_heir_;
    const std::string name = cursor_.Name("").value_or("");
    if (!table_.DropRule(name) && !may_be_absent) {
      database_.Warn(cursor_, "not_applied",
                     Format("no constraint is known to be called {}", name));
    }
    return {};
  }

  Status DropColumn() {
    WEIR_ASSIGN_OR_RETURN(const QualifiedName path, cursor_.Qualified("a column's name"));
    if (path.size() > 1) {
      return EditNested(path, [](std::vector<Field>& members, auto found) -> Status {
        members.erase(found);
        return {};
      });
    }
    if (Column* column = Need(path[0])) table_.Drop(*column);
    return {};
  }

  Status Rename() {
    if (cursor_.Is("constraint _ to|index _ to|key _ to") && cursor_.Take("_")) {
      const std::string name = cursor_.Name("").value_or("");
      if (cursor_.Take("to")) table_.RenameRule(name, cursor_.Name("").value_or(""));
      return {};
    }
    if (!cursor_.Take("column") && !cursor_.Is("@ to")) return is_heir_ ? Status() : RenameTable();
    is_optional_ = cursor_.Take("if exists");
    WEIR_ASSIGN_OR_RETURN(const QualifiedName path, cursor_.Qualified("a column's name"));
    WEIR_RETURN_IF_ERROR(cursor_.Expect("to"));
    WEIR_ASSIGN_OR_RETURN(const std::string name, cursor_.Name("a column's name"));
    if (path.size() > 1) {
      return EditNested(path, [&](std::vector<Field>& members, auto found) -> Status {
        const auto other = FindMember(members, name);
        if (other != members.end() && other != found) return Taken(name);
        found->name = name;
        return {};
      });
    }
    Column* column = Need(path[0]);
    return column != nullptr ? RenameColumn(*column, name) : Status();
  }

  Status Taken(const std::string& name) const {
    return cursor_.Refuse(Format("the name {} is taken", name));
  }

  Status RenameColumn(Column& column, const std::string& name) {
    const Column* other = table_.Find(name);
    if (other != nullptr && other != &column) return Taken(name);
    table_.Rename(column, name);
    return {};
  }

  Status RenameTable() {
    cursor_.Take("to|as");
    return sql::RenameTable(cursor_, database_, table_);
  }

  Status Link() {
    const bool swaps = cursor_.Is("swap");
    cursor_.Take("_ _");
    WEIR_ASSIGN_OR_RETURN(const QualifiedName name, cursor_.Qualified("a table's name"));
    Table* other = database_.NeedTable(cursor_, name);
    if (other == nullptr) return {};
    if (swaps) {
      QualifiedName own = table_.name;
      database_.Publish(table_, other->name);
      database_.Publish(*other, std::move(own));
      return {};
    }
    if (other == &table_) return cursor_.Refuse("a table cannot be its own partition");
    table_.heirs.push_back(other);
    other->is_partition = true;
    WEIR_RETURN_IF_ERROR(database_.Spend(cursor_, table_.rules().size() * sizeof(Rule)));
    for (const Rule& rule : table_.rules()) {
      auto key =
          rule.kind < Rule::Kind::kCheck ? CurrentRule(rule, cursor_.dialect()) : std::nullopt;
      if (key) WEIR_RETURN_IF_ERROR(database_.AddRule(cursor_, *other, *std::move(key)));
    }
    return {};
  }

  Status Redefine() {
    const bool renames = cursor_.Next().Is("change");
    cursor_.Take("column");
    is_optional_ = cursor_.Take("if exists");
    WEIR_ASSIGN_OR_RETURN(const std::string old_name, cursor_.Name("a column's name"));
    WEIR_ASSIGN_OR_RETURN(const std::string name,
                          renames ? cursor_.Name("a column's name") : old_name);
    Column* column = Need(old_name);
    if (column == nullptr) return {};
    const ColumnSubject subject(cursor_, name);
    WEIR_RETURN_IF_ERROR(RenameColumn(*column, name));
    WEIR_ASSIGN_OR_RETURN(*column, ParseColumn(cursor_, name, database_, rules_));
    WEIR_RETURN_IF_ERROR(database_.Spend(cursor_, WeightOf(column->field)));
    table_.Bind(column->generated);
    return EndDefinition(*column);
  }

  Status Change() {
    WEIR_ASSIGN_OR_RETURN(const QualifiedName path, cursor_.Qualified("a column's name"));
    const ColumnSubject subject(cursor_, JoinName(path));
    if (path.size() > 1) {
      return EditNested(path, [&](std::vector<Field>&, auto found) -> Status {
        Column member = {.field = std::move(*found)};
        WEIR_RETURN_IF_ERROR(ChangeColumn(cursor_, database_, member, rules_));
        SupplyNull(*found = std::move(member.field));
        return {};
      });
    }
    Column* column = Need(path[0]);
    if (column == nullptr) return {};
    WEIR_RETURN_IF_ERROR(ChangeColumn(cursor_, database_, *column, rules_));
    if (column->generated.columns.empty()) table_.Bind(column->generated);
    return Place(*column);
  }

  Cursor cursor_;
  Database& database_;
  Table& table_;
  bool is_heir_;  // the statement names a table that this one inherits from
  bool is_optional_ = false;
  std::vector<Rule> rules_;
};

}  // namespace

Status RenameTable(Cursor& cursor, Database& database, Table& table) {
  WEIR_ASSIGN_OR_RETURN(QualifiedName name, cursor.Qualified("a table's name"));
  if (name.size() == 1) name.insert(name.begin(), table.name.begin(), table.name.end() - 1);
  const Table* other = database.FindTable(name);
  if (other != nullptr && other != &table && other->name == name) {
    return cursor.Refuse(Format("the name {} is taken", JoinName(name)));
  }
  database.Publish(table, std::move(name));
  return {};
}

Status AlterTable(Cursor& cursor, Database& database) {
  const bool is_optional = cursor.Take("if exists");
  const bool is_alone = cursor.Take("only");
  WEIR_ASSIGN_OR_RETURN(const QualifiedName name, ParseTableName(cursor));
  cursor.Take("*");
  if (cursor.Is("owner to")) return {};
  Table* named = is_optional ? database.FindTable(name) : database.NeedTable(cursor, name);
  if (named == nullptr) return {};
  std::unordered_set<const Table*> seen = {named};
  for (std::vector<Table*> pending = {named}; !pending.empty();) {
    Table& table = *pending.back();
    pending.pop_back();
    if (!is_alone && !cursor.Is("attach partition")) {
      const size_t work = table.heirs.size() * (cursor.Rest().size() + 1) * sizeof(Token);
      WEIR_RETURN_IF_ERROR(database.Spend(cursor, work));
      for (Table* heir : table.heirs) {
        if (!heir->is_dropped && seen.insert(heir).second) pending.push_back(heir);
      }
    }
    WEIR_RETURN_IF_ERROR(Alteration(cursor, database, table, &table != named).Apply());
  }
  return {};
}

}  // namespace weir::sql
