#include "migrate/table_rules.h"

#include <algorithm>
#include <ranges>
#include <unordered_map>

#include "base/text.h"
#include "formats/sql/attributes.h"
#include "formats/sql/lexer.h"
#include "formats/sql/quote.h"
#include "migrate/columns.h"

namespace weir::migrate {
namespace {

namespace attribute = sql::attribute;

constexpr const char* kDropConstraints =
    R"(CREATE OR REPLACE PROCEDURE pg_temp.weir_drop_constraints(target regclass, kind "char", columns name[])
LANGUAGE plpgsql AS $$
DECLARE rule name;
BEGIN
  FOR rule IN SELECT conname FROM pg_constraint, LATERAL (
      SELECT ARRAY(SELECT attname FROM pg_attribute WHERE attrelid = target AND attnum = ANY (conkey))
    ) AS covered (names)
    WHERE conrelid = target AND contype = kind AND names @> columns AND names <@ columns
  LOOP
    EXECUTE format('ALTER TABLE %s DROP CONSTRAINT %I', target, rule);
  END LOOP;
  IF NOT FOUND THEN
    RAISE WARNING '% has no such constraint on %', target, columns;
  END IF;
END $$)";

std::vector<std::string> NamesIn(const std::string& condition, sql::Dialect dialect) {
  const auto tokens = sql::Tokenize(condition, dialect).value_or(std::vector<sql::Token>());
  std::vector<std::string> names;
  for (size_t i = 0; i < tokens.size(); ++i) {
    const bool is_call = i + 1 < tokens.size() && tokens[i + 1].Is("(");
    const bool is_type = i > 0 && tokens[i - 1].Is("::");
    if (!tokens[i].IsName() || is_call || is_type) continue;
    const bool is_quoted = tokens[i].kind == sql::TokenKind::kQuotedName;
    names.push_back(is_quoted ? sql::Unquote(tokens[i], dialect)
                              : sql::FoldName(tokens[i].text, dialect));
  }
  return names;
}

std::string References(const sql::ForeignKey& key, sql::Dialect dialect) {
  std::vector<std::string> columns;
  columns.reserve(key.parent_columns.size());
  for (const std::string& name : key.parent_columns) {
    columns.push_back(sql::QuoteName(name, dialect));
  }
  std::string text = " REFERENCES " + sql::QuoteName(sql::SplitName(key.parent), dialect);
  if (!columns.empty()) text += Format(" ({})", Join(columns, ", "));
  for (const std::string_view event : {attribute::kOnDelete, attribute::kOnUpdate}) {
    const std::string& action = key.actions[event].text();
    if (!action.empty()) text += Format(" ON {} {}", ToUpper(event.substr(2)), ToUpper(action));
  }
  return text;
}

}  // namespace

bool TableRules::Identity::operator<(const Identity& other) const {
  return kind != other.kind ? kind > other.kind : columns < other.columns;
}

TableRules::TableRules(const Change& row, Editor& editor)
    : row_(row),
      editor_(editor),
      dialect_(editor.dialect()),
      before_(Collect(editor.tables().before, &Change::before)),
      after_(Collect(editor.tables().after, &Change::after)) {
  const Tables& tables = editor.tables();
  if (tables.new_says_all) return;
  const bool has_key = !tables.after.written.primary_key.empty();
  for (auto rule = before_.begin(); rule != before_.end();) {
    const auto& [kind, columns] = rule->first;
    const bool stays = !after_.contains(rule->first) && !(kind == Kind::kPrimary && has_key) &&
                       std::ranges::all_of(columns, &Change::is_paired);
    if (stays && kind == Kind::kPrimary) {
      for (const Change* column : columns) kept_key_.insert(column->before);
    }
    // A check's text has the old names, so it is left to the database.
    if (stays && kind != Kind::kCheck) after_.insert(*rule);
    rule = stays && kind == Kind::kCheck ? before_.erase(rule) : std::next(rule);
  }
}

TableRules::Rules TableRules::Collect(const Table& table, Side side) {
  std::unordered_map<std::string, const Change*> by_name;
  for (const Change& change : row_.inner) {
    if (change.*side != nullptr) by_name[(change.*side)->field->name] = &change;
  }
  Rules rules;
  const auto add = [&](Kind kind, const std::vector<std::string>& names, std::string text) {
    Identity rule = {kind};
    for (const std::string& name : names) {
      if (by_name.contains(name)) rule.columns.push_back(by_name.at(name));
    }
    if (kind == Kind::kCheck) {
      std::ranges::sort(rule.columns);
      rule.columns.erase(std::ranges::unique(rule.columns).begin(), rule.columns.end());
    }
    rules[rule].insert(std::move(text));
  };
  const sql::WrittenTable& written = table.written;
  for (const std::vector<std::string>& key : written.keys) {
    add(key == written.primary_key ? Kind::kPrimary : Kind::kUnique, key, "");
  }
  for (const auto& [name, column] : written.columns) {
    if (!column.check.empty()) add(Kind::kCheck, {name}, column.check);
  }
  for (const Json& check : table.Attribute(attribute::kChecks).items()) {
    add(Kind::kCheck, NamesIn(check.text(), dialect_), check.text());
  }
  // Only the dialect's own DDL says what the other table is called in this database.
  for (const sql::ForeignKey& key : written.foreign_keys) {
    if (table.is_own) add(Kind::kForeign, key.columns, References(key, dialect_));
  }
  return rules;
}

bool TableRules::StaysInKey(const sql::WrittenField* column) const {
  return kept_key_.contains(column);
}

bool TableRules::Differs(const Identity& rule) const {
  const auto before = before_.find(rule);
  const auto after = after_.find(rule);
  return before == before_.end() || after == after_.end() || before->second != after->second ||
         std::ranges::any_of(rule.columns, [&](const Change* column) {
           const bool may_not_apply = rule.kind == Kind::kCheck && dialect_ == sql::kPostgres;
           return IsCopied(*column, dialect_) || (may_not_apply && column->fit != Fit::kSame);
         });
}

// A check is written for the column's new type, and a copied column has lost its keys. Either
// rule must wait if the conversion does.
bool TableRules::IsLossy(const Identity& rule) const {
  return std::ranges::any_of(rule.columns, [&](const Change* column) {
    const bool is_remade = before_.contains(rule) && after_.contains(rule);
    const bool needs_type = rule.kind == Kind::kCheck || rule.kind == Kind::kForeign;
    return column->fit == Fit::kLossy && after_.contains(rule) && (needs_type || is_remade);
  });
}

std::string TableRules::ColumnList(const Identity& rule, Side side) const {
  std::vector<std::string> names;
  names.reserve(rule.columns.size());
  for (const Change* column : rule.columns) names.push_back(editor_.Quote((column->*side)->name));
  return Join(names, ", ");
}

std::string TableRules::HiveKeyName() const {
  const std::string name = "pk_" + Join(editor_.tables().before.written.name, "_");
  return editor_.Quote(sql::LegalName(name, sql::NameRole::kTable, dialect_));
}

// Empty if it takes a name that cannot be known. Others have the name that they get by default.
std::string TableRules::DropClause(const Identity& rule) const {
  const bool is_primary = rule.kind == Kind::kPrimary;
  if (rule.kind == Kind::kCheck || rule.columns.empty()) return "";
  if (dialect_ == sql::kHive) return is_primary ? "CONSTRAINT " + HiveKeyName() : "";
  if (dialect_ == sql::kRedshift) {
    std::string name = editor_.tables().before.written.name.back();
    for (const Change* column : rule.columns) name += is_primary ? "" : "_" + column->before->name;
    name += is_primary ? "_pkey" : rule.kind == Kind::kUnique ? "_key" : "_fkey";
    return "CONSTRAINT " + editor_.Quote(name);
  }
  if (is_primary) return "PRIMARY KEY";
  if (dialect_ == sql::kSnowflake) {
    return Format("{} ({})", rule.kind == Kind::kUnique ? "UNIQUE" : "FOREIGN KEY",
                  ColumnList(rule, &Change::before));
  }
  return rule.kind == Kind::kUnique ? "INDEX " + editor_.Quote(rule.columns[0]->before->name) : "";
}

void TableRules::Drop() {
  const std::string& table = editor_.tables().name;
  Script& script = editor_.script();
  for (const Identity& rule : before_ | std::views::keys | std::views::reverse) {
    if (!Differs(rule)) continue;
    if (dialect_ == sql::kPostgres) {
      std::vector<std::string> names;
      names.reserve(rule.columns.size());
      for (const Change* column : rule.columns) {
        names.push_back(sql::QuoteString(column->before->name, dialect_));
      }
      script.AddOnce(kDropConstraints);
      script.Add(Format("CALL pg_temp.weir_drop_constraints({}, '{}', ARRAY[{}]::name[])",
                        sql::QuoteString(table, dialect_), static_cast<char>(rule.kind),
                        Join(names, ", ")),
                 IsLossy(rule));
    } else if (const std::string clause = DropClause(rule); !clause.empty()) {
      script.Add(Format("ALTER TABLE {} DROP {}", table, clause), IsLossy(rule));
    } else {
      editor_.Cannot("", Format("drop the {} on ({}) without its name; drop it first",
                                rule.kind == Kind::kCheck ? "check" : "foreign key",
                                ColumnList(rule, &Change::before)));
    }
  }
}

void TableRules::Add() {
  for (const auto& [rule, texts] : after_) {
    if (!Differs(rule)) continue;
    const std::string columns = ColumnList(rule, &Change::after);
    if (dialect_ == sql::kSpark || (dialect_ == sql::kHive && rule.kind != Kind::kPrimary)) {
      editor_.script().Unsupported("", Format("the constraint on ({}) is not migrated", columns));
      continue;
    }
    for (const std::string& text : texts) {
      std::string clause = rule.kind == Kind::kPrimary  ? Format("PRIMARY KEY ({})", columns)
                           : rule.kind == Kind::kUnique ? Format("UNIQUE ({})", columns)
                           : rule.kind == Kind::kCheck
                               ? Format("CHECK ({})", text)
                               : Format("FOREIGN KEY ({}){}", columns, text);
      if (dialect_ == sql::kBigQuery) clause += " NOT ENFORCED";
      if (dialect_ == sql::kHive) {
        clause = Format("CONSTRAINT {} {} DISABLE NOVALIDATE", HiveKeyName(), clause);
      }
      editor_.script().Add(Format("ALTER TABLE {} ADD {}", editor_.tables().name, clause),
                           IsLossy(rule));
    }
  }
}

}  // namespace weir::migrate
