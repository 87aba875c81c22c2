// Single steps on the table that is migrated, in its dialect.
#pragma once

#include <string>
#include <string_view>

#include "migrate/grammar.h"
#include "migrate/script.h"

namespace weir::migrate {

// A column, or a field within one.
struct Place {
  std::string path;       // for warnings
  std::string name;       // as a statement spells it: `a`.element.`b`
  bool is_lossy = false;  // whether its statements are part of a step that loses data
};

class Editor {
 public:
  Editor(const Tables& tables, Script& script)
      : tables_(tables), grammar_(GrammarOf(tables.dialect)), script_(script) {}

  const Tables& tables() const { return tables_; }
  sql::Dialect dialect() const { return tables_.dialect; }
  const Grammar& grammar() const { return grammar_; }
  Script& script() { return script_; }

  std::string Quote(std::string_view name) const;
  // " FIRST" or " AFTER `previous`"; nothing if the dialect has no such clause.
  std::string Position(const sql::WrittenField* previous) const;

  // ALTER TABLE with one of the grammar's patterns.
  void Alter(std::string_view pattern, const Place& place, std::string_view argument = "");
  // The same, or if there is no such pattern a warning that the dialect cannot do `deed`.
  void Try(std::string_view pattern, const Place& place, std::string_view deed,
           std::string_view argument = "");
  void Cannot(const std::string& path, std::string_view deed);

  // `definition` starts with the type.
  void Add(const Place& place, const sql::WrittenField& field, std::string_view definition);
  void Drop(const Place& place);
  void Rename(const Place& place, const sql::WrittenField& field, std::string_view name);
  void Widen(const Place& place, const sql::WrittenType& type);
  void SetDefault(const Place& place, std::string_view value);
  void Update(const Place& place, std::string_view value, bool only_nulls);
  void Comment(const Place& place, const std::string& doc);
  void CommentOnTable(const std::string& doc);

  // Gives a struct's members NEW's names. `prefix` is empty, or the struct's name and a dot. A
  // removed member whose name is needed steps aside. Returns the name of each of `change.inner`,
  // and after them one that is free.
  std::vector<std::string> RenameMembers(const Change& change, const std::string& prefix);

 private:
  // Delta has some abilities only once a table asks for them.
  void Enable(std::string_view property, std::string_view value, bool is_lossy);
  void EnableFor(const sql::WrittenField& field, bool is_lossy);
  std::string CommentText(const std::string& doc, size_t limit) const;

  const Tables& tables_;
  const Grammar& grammar_;
  Script& script_;
};

// For each of `change.inner`, whether it must move for the members to stand in NEW's order, once
// those before it do.
std::vector<bool> FindMoved(const Change& change);

}  // namespace weir::migrate
