// Keys and checks: those to drop before the columns change, and those to add afterwards.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "migrate/editor.h"

namespace weir::migrate {

class TableRules {
 public:
  TableRules(const Change& row, Editor& editor);

  void Drop();
  void Add();

  // Whether a column of OLD is in a primary key that stays although NEW has none.
  bool StaysInKey(const sql::WrittenField* column) const;

 private:
  // As PostgreSQL's catalog spells them.
  enum class Kind : char { kPrimary = 'p', kUnique = 'u', kCheck = 'c', kForeign = 'f' };

  // Schemas do not keep the names of rules, so a rule is known by its kind and its columns.
  struct Identity {
    Kind kind = Kind::kPrimary;
    std::vector<const Change*> columns;

    // Keys come first, since a foreign key may need one.
    bool operator<(const Identity& other) const;
  };
  // For each: a check's condition, a foreign key's REFERENCES, or an empty text.
  using Rules = std::map<Identity, std::set<std::string>>;
  using Side = const sql::WrittenField* Change::*;

  Rules Collect(const Table& table, Side side);
  bool Differs(const Identity& rule) const;
  bool IsLossy(const Identity& rule) const;
  std::string ColumnList(const Identity& rule, Side side) const;
  std::string DropClause(const Identity& rule) const;
  std::string HiveKeyName() const;

  const Change& row_;
  Editor& editor_;
  sql::Dialect dialect_;
  Rules before_;
  Rules after_;
  std::set<const sql::WrittenField*> kept_key_;
};

}  // namespace weir::migrate
