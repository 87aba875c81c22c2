// OLD and NEW as the SQL writer would create them. A migration compares these and not the schemas,
// so a difference that the dialect cannot hold costs no statement.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "compare/dialect.h"
#include "formats/sql/table_writer.h"
#include "migrate/migration.h"

namespace weir::migrate {

struct Table {
  sql::WrittenTable written;
  sql::WrittenField row;  // a struct, whose members are the columns
  bool is_own = false;    // it was read from DDL of this dialect

  // For one of the row's members.
  const sql::WrittenColumn& Column(const sql::WrittenField& member) const {
    return written.columns.at(member.field->name);
  }
  // One of sql::attribute; null unless the table is the dialect's own.
  const Json& Attribute(const char* key) const;
};

struct Tables {
  sql::Dialect dialect = sql::kPostgres;
  std::string title;  // "PostgreSQL"
  std::string name;   // in quotes
  Table before;
  Table after;
  Dialect pairing;
  // Whether NEW's format has a place for all that OLD's says. If not, a key, check, default or
  // comment that NEW lacks was not removed.
  bool new_says_all = true;
  std::set<sql::QualifiedName> other_types;  // that the other tables of OLD's script use
  std::vector<Finding> losses;               // of writing NEW, but for those that OLD has too
};

// The database that a schema describes, if its format tells.
std::optional<sql::Dialect> NativeDialect(const Schema& schema);

Result<Tables> WriteTables(const Schema& old_schema, const Schema& new_schema, sql::Dialect dialect,
                           const Options& options);

}  // namespace weir::migrate
