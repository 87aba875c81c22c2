// PostgreSQL's enums and structs are types of their own, and one that a table uses can hardly be
// altered. So a type that changes is renamed aside and made anew, and its columns are converted.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "migrate/script.h"

namespace weir::migrate {

// For other dialects it has nothing to write.
class PostgresTypes {
 public:
  // Tells `planner` which types change, so it comes before the row is planned.
  PostgresTypes(const Tables& tables, Planner& planner);

  // A new symbol cannot be used within the transaction that adds it.
  void AddSymbols(Script& script) const;
  void Create(Script& script);
  // Those of OLD that nothing uses any longer.
  void DropUnused(Script& script) const;

 private:
  struct Catalog {
    std::map<sql::QualifiedName, const sql::WrittenField*> by_name;
    std::vector<const sql::WrittenField*> in_order;  // each after those that it uses

    void Add(const sql::WrittenField& field);
    const sql::WrittenField* Find(const sql::WrittenField& other) const;
  };

  const Tables& tables_;
  Catalog before_;
  Catalog after_;
  std::set<sql::QualifiedName> extended_;
  std::map<sql::QualifiedName, sql::QualifiedName> replaced_;  // to its name aside
};

}  // namespace weir::migrate
