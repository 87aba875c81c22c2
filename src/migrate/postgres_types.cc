#include "migrate/postgres_types.h"

#include <algorithm>
#include <ranges>

#include "base/text.h"
#include "formats/sql/quote.h"

namespace weir::migrate {
namespace {

using sql::kPostgres;
using sql::WrittenField;
using sql::WrittenType;

constexpr const char* kDropIfUnused =
    R"(CREATE OR REPLACE PROCEDURE pg_temp.weir_drop_if_unused(target regtype) LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE format('DROP TYPE %s', target);
EXCEPTION WHEN dependent_objects_still_exist THEN
  RAISE NOTICE 'the type % is still in use', target;
END $$)";

const std::vector<std::string>* SymbolsOf(const WrittenField& field) {
  const auto* symbols = field.type.holds.type->As<EnumType>();
  return symbols == nullptr ? nullptr : &symbols->symbols;
}

bool OnlyGainsSymbols(const WrittenField& before, const WrittenField& after) {
  if (SymbolsOf(before) == nullptr || SymbolsOf(after) == nullptr) return false;
  const std::vector<std::string>& old_symbols = *SymbolsOf(before);
  size_t kept = 0;
  for (const std::string& symbol : *SymbolsOf(after)) {
    if (kept < old_symbols.size() && old_symbols[kept] == symbol) ++kept;
  }
  return kept == old_symbols.size();
}

std::string Definition(const WrittenField& field) {
  std::vector<std::string> items;
  if (const auto* symbols = SymbolsOf(field)) {
    for (const std::string& symbol : *symbols) items.push_back(sql::QuoteString(symbol, kPostgres));
    return Format("ENUM ({})", Join(items, ", "));
  }
  for (const WrittenField& member : field.type.members) {
    items.push_back(sql::QuoteName(member.name, kPostgres) + " " + member.type.text);
  }
  return Format("({})", Join(items, ", "));
}

// `kept` is the same type as it stands, or null if it has just been created.
void WriteComments(const WrittenField& field, const WrittenField* kept, bool removes,
                   Script& script) {
  const auto comment = [&](const std::string& object, const std::string& was,
                           const std::string& doc) {
    if (doc == was || (doc.empty() && !removes)) return;
    script.Add(
        Format("COMMENT ON {} IS {}", object,
               doc.empty() ? "NULL" : sql::Output(kPostgres, "").Comment("", doc, SIZE_MAX)));
  };
  const WrittenType& type = field.type;
  comment("TYPE " + type.text, kept ? kept->field->type->doc : "", field.field->type->doc);
  for (size_t i = 0; i < type.members.size(); ++i) {
    comment(Format("COLUMN {}.{}", type.text, sql::QuoteName(type.members[i].name, kPostgres)),
            kept ? kept->type.members[i].doc : "", type.members[i].doc);
  }
}

}  // namespace

void PostgresTypes::Catalog::Add(const WrittenField& field) {
  for (const WrittenField& member : field.type.members) Add(member);
  if (!field.type.defined.empty() && by_name.emplace(field.type.defined, &field).second) {
    in_order.push_back(&field);
  }
}

const WrittenField* PostgresTypes::Catalog::Find(const WrittenField& other) const {
  const auto found = by_name.find(other.type.defined);
  return found == by_name.end() ? nullptr : found->second;
}

PostgresTypes::PostgresTypes(const Tables& tables, Planner& planner) : tables_(tables) {
  before_.Add(tables.before.row);
  after_.Add(tables.after.row);
  UniqueNames taken;
  for (const Catalog* catalog : {&before_, &after_}) {
    for (const WrittenField* field : catalog->in_order) taken.Reserve(field->type.defined.back());
  }
  for (const WrittenField* before : before_.in_order) {
    const WrittenField* after = after_.Find(*before);
    if (after == nullptr) continue;
    const sql::QualifiedName& name = before->type.defined;
    if (OnlyGainsSymbols(*before, *after)) {
      extended_.insert(name);
      planner.Extend(name);
      continue;
    }
    const std::optional<Change> change = planner.Match(*before, *after, "");
    if (change && change->fit == Fit::kSame) continue;
    sql::QualifiedName& aside = replaced_[name] = name;
    aside.back() = sql::ClaimName(name.back() + "_old", sql::NameRole::kTable, kPostgres, taken);
    planner.Replace(name);
  }
}

void PostgresTypes::AddSymbols(Script& script) const {
  for (const sql::QualifiedName& name : extended_) {
    const std::vector<std::string>& old_symbols = *SymbolsOf(*before_.by_name.at(name));
    size_t next = 0;
    for (const std::string& symbol : *SymbolsOf(*after_.by_name.at(name))) {
      const bool is_last = next == old_symbols.size();
      if (!is_last && old_symbols[next] == symbol) {
        ++next;
        continue;
      }
      script.Add(
          Format("ALTER TYPE {} ADD VALUE IF NOT EXISTS {}{}", sql::QuoteName(name, kPostgres),
                 sql::QuoteString(symbol, kPostgres),
                 is_last ? "" : " BEFORE " + sql::QuoteString(old_symbols[next], kPostgres)));
    }
  }
}

void PostgresTypes::Create(Script& script) {
  for (const auto& [name, aside] : replaced_) {
    script.Add(Format("ALTER TYPE {} RENAME TO {}", sql::QuoteName(name, kPostgres),
                      sql::QuoteName(aside.back(), kPostgres)));
  }
  for (const WrittenField* field : after_.in_order) {
    const sql::QualifiedName& name = field->type.defined;
    const WrittenField* before = before_.Find(*field);
    if (before == nullptr && tables_.other_types.contains(name)) continue;
    const WrittenField* kept = replaced_.contains(name) ? nullptr : before;
    if (kept == nullptr) {
      script.Add(Format("CREATE TYPE {} AS {}", field->type.text, Definition(*field)));
    }
    WriteComments(*field, kept, tables_.new_says_all, script);
  }
}

void PostgresTypes::DropUnused(Script& script) const {
  for (const WrittenField* field : before_.in_order | std::views::reverse) {
    const auto replaced = replaced_.find(field->type.defined);
    if (replaced == replaced_.end() && after_.Find(*field) != nullptr) continue;
    const std::string name = replaced == replaced_.end()
                                 ? field->type.text
                                 : sql::QuoteName(replaced->second, kPostgres);
    script.AddOnce(kDropIfUnused);
    script.Add(Format("CALL pg_temp.weir_drop_if_unused({})", sql::QuoteString(name, kPostgres)));
  }
}

}  // namespace weir::migrate
