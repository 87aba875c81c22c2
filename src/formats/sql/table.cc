#include "formats/sql/table.h"

#include <algorithm>

#include "base/text.h"
#include "formats/sql/cursor.h"
#include "formats/sql/quote.h"

namespace weir::sql {
namespace {

std::string WrittenName(const Token& token, Dialect dialect) {
  return Cursor({&token, 1}, dialect).Name("").value_or("");
}

std::vector<std::string> NamesOf(const std::vector<const Column*>& columns) {
  std::vector<std::string> names;
  for (const Column* column : columns) {
    if (!column->is_dropped) names.push_back(column->field.name);
  }
  return names;
}

}  // namespace

Column* Table::Find(std::string_view column) const {
  const auto found = by_name_.find(NameKey(column, dialect_));
  return found == by_name_.end() ? nullptr : &*found->second;
}

Column& Table::Append(Column column) {
  const auto place = columns_.insert(columns_.end(), std::move(column));
  by_name_.emplace(NameKey(place->field.name, dialect_), place);
  return *place;
}

void Table::Move(const Column& column, const Column* after) {
  const auto place = [this](const Column& of) {
    return by_name_.at(NameKey(of.field.name, dialect_));
  };
  columns_.splice(after == nullptr ? columns_.begin() : std::next(place(*after)), columns_,
                  place(column));
}

void Table::Rename(Column& column, std::string new_name) {
  auto entry = by_name_.extract(NameKey(column.field.name, dialect_));
  entry.key() = NameKey(new_name, dialect_);
  by_name_.insert(std::move(entry));
  column.field.name = std::move(new_name);
}

void Table::Drop(Column& column) {
  by_name_.erase(NameKey(column.field.name, dialect_));
  column.is_dropped = true;
}

void Table::DropAll() {
  while (!by_name_.empty()) Drop(*by_name_.begin()->second);
}

void Table::Bind(Expression& expression) const {
  const std::vector<Token>& tokens = expression.tokens;
  expression.columns.assign(tokens.size(), nullptr);
  for (size_t i = 0; i < tokens.size(); ++i) {
    const bool is_type = i > 0 && IsOneOf(tokens[i - 1], "::|as");
    const bool is_function = i + 1 < tokens.size() && IsOneOf(tokens[i + 1], "(|.");
    if (tokens[i].IsName() && !is_type && !is_function) {
      expression.columns[i] = Find(WrittenName(tokens[i], dialect_));
    }
  }
}

void Table::BindGenerated() {
  for (Column& column : columns_) Bind(column.generated);
}

// What PostgreSQL or MySQL calls a rule that was given no name, so that a script can drop it.
std::string Table::DefaultName(const Rule& rule) {
  using enum Rule::Kind;
  std::vector<std::string> parts = NamesOf(rule.columns);
  if (dialect_ == kMySql) {
    if (rule.kind == kUnique && !parts.empty()) return parts[0];
    const std::string stem = name.back() + (rule.kind == kForeignKey ? "_ibfk_" : "_chk_");
    return rule.kind == kPrimaryKey ? "" : stem + std::to_string(++default_names_[stem]);
  }
  if (rule.kind == kPrimaryKey || (rule.kind == kCheck && parts.size() > 1)) parts.clear();
  parts.insert(parts.begin(), name.back());
  constexpr std::array kSuffixes = {"pkey", "key", "fkey", "check", "excl"};
  parts.emplace_back(kSuffixes[static_cast<size_t>(rule.kind)]);
  const std::string stem = Join(parts, "_");
  const int earlier = default_names_[stem]++;
  return earlier == 0 ? stem : stem + std::to_string(earlier);
}

const Rule* Table::PrimaryKey() const {
  const auto found = rules_by_name_.find("primary");
  if (found == rules_by_name_.end()) return nullptr;
  return rules_[found->second].is_dropped ? nullptr : &rules_[found->second];
}

void Table::Add(Rule rule) {
  if (rule.kind == Rule::Kind::kPrimaryKey) {
    DropRule("primary");
    rules_by_name_["primary"] = rules_.size();
    for (const Column* column : rule.columns) Find(column->field.name)->field.nullable = false;
  }
  rules_by_name_[ToLower(rule.name.empty() ? DefaultName(rule) : rule.name)] = rules_.size();
  rules_.push_back(std::move(rule));
}

bool Table::DropRule(std::string_view rule) {
  const auto entry = rules_by_name_.extract(ToLower(rule));
  if (entry) rules_[entry.mapped()].is_dropped = true;
  return !entry.empty();
}

bool Table::RenameRule(std::string_view rule, std::string_view new_name) {
  const auto entry = rules_by_name_.extract(ToLower(rule));
  if (entry) rules_by_name_[ToLower(new_name)] = entry.mapped();
  return !entry.empty();
}

std::optional<Rule> CurrentRule(const Rule& rule, Dialect dialect) {
  if (rule.is_dropped || (rule.parent != nullptr && rule.parent->is_dropped)) return std::nullopt;
  Rule current = rule;
  current.column_names = NamesOf(rule.columns);
  // MySQL keeps a key on the columns that remain.
  const bool shrinks = dialect == kMySql && rule.kind <= Rule::Kind::kUnique;
  if (current.column_names.size() < (shrinks ? 1 : rule.columns.size())) return std::nullopt;
  if (rule.parent != nullptr) current.parent_name = rule.parent->name;
  if (!rule.parent_columns.empty()) {
    current.parent_column_names = NamesOf(rule.parent_columns);
    if (current.parent_column_names.size() < rule.parent_columns.size()) return std::nullopt;
  }
  return current;
}

std::string CurrentText(const Expression& expression, Dialect dialect) {
  std::vector<Token> tokens = expression.tokens;
  std::vector<std::string> new_names(expression.columns.size());
  for (size_t i = 0; i < expression.columns.size(); ++i) {
    const Column* column = expression.columns[i];
    if (column != nullptr &&
        NameKey(column->field.name, dialect) != NameKey(WrittenName(tokens[i], dialect), dialect)) {
      tokens[i].text = new_names[i] = QuoteName(column->field.name, dialect);
    }
  }
  return TextOf(tokens);
}

}  // namespace weir::sql
