// Which field of OLD becomes which of NEW, and what that does to its values.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "migrate/fit.h"
#include "migrate/phrasebook.h"
#include "migrate/tables.h"

namespace weir::migrate {

// It points into the Tables. A field whose values have no cast to its new type is two changes: one
// that removes it, and one that adds it.
struct Change {
  const sql::WrittenField* before = nullptr;  // null if it is added
  const sql::WrittenField* after = nullptr;   // null if it is removed
  std::string path;
  Fit fit = Fit::kSame;  // of its type, with all that lies beneath
  // As in WrittenType::members. Of a struct, NEW's members and then those that were removed. Where
  // a value becomes one branch of a union, that branch's `before` is the union's own.
  std::vector<Change> inner;
  std::vector<std::string> lost_symbols;         // of an enum
  const sql::WrittenField* successor = nullptr;  // of one that is removed for want of a cast

  bool is_paired() const { return before != nullptr && after != nullptr; }
  // Whether it may no longer be null, and has a default to stand for null.
  bool fills_nulls() const;
};

// Null if the field has none, or has null.
const Json* DefaultOf(const sql::WrittenField& field);

// For a plain integer that NEW declares to be a date or an instant, as Avro's logical types do:
// the pattern that reads it so. Otherwise empty.
std::string_view FromCount(const Change& change, const Phrasebook& book);

class Planner {
 public:
  explicit Planner(const Tables& tables) : tables_(tables) {}

  Change PlanRow() const;
  // Nothing if no value of `before` can become one of `after`.
  std::optional<Change> Match(const sql::WrittenField& before, const sql::WrittenField& after,
                              std::string path) const;

  // A PostgreSQL type that is made anew, so that every value of it must be converted.
  void Replace(const sql::QualifiedName& type) { replaced_.insert(type); }
  // A PostgreSQL enum that gains its new symbols in place.
  void Extend(const sql::QualifiedName& type) { extended_.insert(type); }

 private:
  bool MatchTypes(Change& change) const;
  bool MatchScalars(Change& change) const;
  void MatchMembers(Change& change) const;
  bool MatchBranch(Change& change) const;

  const Tables& tables_;
  std::set<sql::QualifiedName> replaced_;
  std::set<sql::QualifiedName> extended_;
};

}  // namespace weir::migrate
