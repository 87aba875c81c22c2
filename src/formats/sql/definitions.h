// The statements that define tables. Each starts after the words that name it.
#pragma once

#include <string>
#include <vector>

#include "formats/sql/database.h"

namespace weir::sql {

// `replaces` is for CREATE OR REPLACE.
Status CreateTable(Cursor& cursor, Database& database, bool replaces);
Status AlterTable(Cursor& cursor, Database& database);
// The cursor is at the new name.
Status RenameTable(Cursor& cursor, Database& database, Table& table);

Status CreateType(Cursor& cursor, Database& database);
Status CreateDomain(Cursor& cursor, Database& database);
Status AlterType(Cursor& cursor, Database& database);

// The columns of a query, if each is a cast or a column of one known table; otherwise none.
// They have no name where the query gives none.
Result<std::vector<Field>> QueryColumns(Cursor cursor, Database& database);

// Also takes IDENTIFIER('a.b'). It becomes the cursor's subject.
Result<QualifiedName> ParseTableName(Cursor& cursor);
// Takes a comment, tags or a policy, if one is next.
Result<bool> TakeTableOption(Cursor& cursor, Table& table);

// A column's name, which joins the cursor's subject until this goes out of scope.
class ColumnSubject {
 public:
  ColumnSubject(Cursor& cursor, std::string_view column) : cursor_(cursor), outer_(cursor) {
    cursor.SetSubject(Format("{}, column {}", cursor.subject(), column));
  }
  ColumnSubject(const ColumnSubject&) = delete;
  ColumnSubject& operator=(const ColumnSubject&) = delete;
  ~ColumnSubject() { cursor_.SetSubject(outer_.subject()); }

 private:
  Cursor& cursor_;
  Cursor outer_;
};

}  // namespace weir::sql
