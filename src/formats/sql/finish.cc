// FinishTable of formats/sql/table.h.
#include <map>
#include <unordered_set>

#include "formats/common/writing.h"
#include "formats/sql/attributes.h"
#include "formats/sql/checks.h"
#include "formats/sql/table.h"
#include "formats/sql/type_parser.h"

namespace weir::sql {
namespace {

class Finisher {
 public:
  Finisher(const Table& table, Dialect dialect) : table_(table), dialect_(dialect) {}

  TypePtr Finish() && {
    for (const Column& column : table_.columns()) {
      if (!column.is_dropped) AddColumn(column);
    }
    for (const Rule& rule : table_.rules()) {
      if (const auto current = CurrentRule(rule, dialect_)) AddRule(*current);
    }
    Json attributes = table_.attributes;
    if (!table_.tags.empty()) attributes.Add(attribute::kTags, StringList(table_.tags));
    for (auto& [key, items] : lists_) attributes.Add(key, Json::Array(std::move(items)));
    return MakeType(Type{.shape = StructType{std::move(fields_)},
                         .name = JoinName(table_.name),
                         .doc = table_.doc,
                         .attributes = std::move(attributes)});
  }

 private:
  void AddColumn(const Column& column) {
    places_.emplace(column.field.name, fields_.size());
    Field& field = fields_.emplace_back(column.field);
    SupplyNull(field);
    if (column.generated.tokens.empty()) return;
    field.attributes.Set(attribute::kGenerated, CurrentText(column.generated, dialect_));
  }

  Field& FieldNamed(const std::string& name) { return fields_[places_.at(name)]; }

  // A dump repeats for a partition what it has inherited.
  void AddItem(const std::string& key, Json item) {
    if (seen_.insert(key + ToJson(item)).second) lists_[key].push_back(std::move(item));
  }

  void AddRule(const Rule& rule) {
    using enum Rule::Kind;
    const std::vector<std::string>& names = rule.column_names;
    if (rule.kind == kPrimaryKey) {
      int64_t position = 0;
      for (const std::string& name : names) {
        Field& field = FieldNamed(name);
        field.constraints.key_position = ++position;
        field.nullable = false;  // MySQL's MODIFY need not repeat it
        SupplyNull(field);
      }
    } else if (rule.kind == kUnique && names.size() == 1) {
      FieldNamed(names[0]).constraints.unique = true;
    } else if (rule.kind == kUnique) {
      AddItem(attribute::kUniqueKeys, StringList(names));
    } else if (rule.kind == kForeignKey) {
      AddForeignKey(rule);
    } else {
      AddCondition(rule);
    }
  }

  void AddCondition(const Rule& rule) {
    const bool is_check = rule.kind == Rule::Kind::kCheck;
    const std::string text = CurrentText(rule.condition, dialect_);
    if (is_check && rule.column_names.size() == 1) {
      Field& field = FieldNamed(rule.column_names[0]);
      const auto tokens = Tokenize(text, dialect_);
      if (tokens && AbsorbCheck(*tokens, field.name, dialect_, field)) return;
    }
    AddItem(is_check ? attribute::kChecks : attribute::kExclusions, text);
  }

  void AddForeignKey(const Rule& rule) {
    Field& field = FieldNamed(rule.column_names[0]);
    if (rule.column_names.size() == 1 && rule.parent_column_names.size() == 1) {
      const std::string target =
          JoinName(rule.parent_name) + "." + JoinName(rule.parent_column_names);
      if (field.constraints.references.empty() || field.constraints.references == target) {
        field.constraints.references = target;
        for (const auto& [event, action] : rule.actions.members())
          field.attributes.Set(event, action);
        return;
      }
    }
    Json key = rule.actions;
    key.Add("columns", StringList(rule.column_names));
    key.Add("table", JoinName(rule.parent_name));
    key.Add("references", StringList(rule.parent_column_names));
    AddItem(attribute::kForeignKeys, std::move(key));
  }

  const Table& table_;
  Dialect dialect_;
  std::vector<Field> fields_;
  std::unordered_map<std::string, size_t> places_;
  std::map<std::string, std::vector<Json>> lists_;  // by attribute
  std::unordered_set<std::string> seen_;
};

}  // namespace

TypePtr FinishTable(const Table& table, Dialect dialect) {
  return Finisher(table, dialect).Finish();
}

}  // namespace weir::sql
