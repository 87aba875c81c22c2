// What the parts of the writer share while they write one script.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "formats/sql/legal_names.h"

namespace weir::sql {

class Output {
 public:
  // `format` is the schema's, and tells whether source types and attributes are this dialect's.
  Output(Dialect dialect, std::string_view format);

  Dialect dialect() const { return dialect_; }
  std::string_view title() const;  // "PostgreSQL"
  bool is_from_sql() const { return source_.has_value(); }
  bool is_own() const { return source_ == dialect_; }

  Losses& losses() { return losses_; }
  // Those since the last call.
  std::vector<Finding> TakeLosses();

  // Statements, and comments, that precede the table. None is given twice.
  void Prepare(std::string statement);
  std::vector<std::string> TakePreparations() { return std::exchange(preparations_, {}); }
  // Creates the schema and database that hold the object, where it has any.
  void PrepareSchema(const QualifiedName& object);

  // Gives a table or a type a name that is legal, has no more parts than fit, and is its alone.
  QualifiedName ClaimObject(QualifiedName wanted);
  // Creates a PostgreSQL type, unless one has this name and definition.
  QualifiedName DefineType(QualifiedName wanted, const std::string& definition);

  // Shared types can unfold to exponentially many fields.
  Status CountFields(size_t count);
  // A field of this name keeps it, legal or not: the database is known to have one.
  void KeepName(std::string name) { kept_names_.insert(std::move(name)); }
  // Legal names for the fields of the struct at `path`; each change is a loss.
  Result<std::vector<std::string>> NameFields(std::span<const Field> fields, NameRole role,
                                              const std::string& path);
  void Renamed(const std::string& path, std::string_view original, std::string_view written);

  // A comment as a constant, cut to `limit` characters with a loss.
  std::string Comment(const std::string& path, std::string doc, size_t limit);
  // A struct's or column's comment that is part of its definition, after a space; else nothing.
  std::string InlineComment(const std::string& path, const std::string& doc);
  // The field's doc or else its type's; if both have one, the type's is lost.
  std::string DocOf(const Field& field, const std::string& path);
  // Snowflake's WITH TAG (...), after a space; elsewhere a loss.
  std::string Tags(const std::string& path, const std::vector<std::string>& tags);

  // Reports the id, the aliases, and the attributes that were not `held`.
  void ReportLabels(const Field& field, const std::string& path,
                    std::span<const std::string_view> held);

 private:
  Dialect dialect_;
  std::optional<Dialect> source_;
  Losses losses_;
  std::vector<std::string> preparations_;
  std::unordered_set<std::string> prepared_;
  std::unordered_set<std::string> kept_names_;
  UniqueNames objects_;
  std::unordered_map<std::string, QualifiedName> types_;  // by wanted name and definition
  size_t fields_ = 0;
};

}  // namespace weir::sql
