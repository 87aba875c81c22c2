// Reads the definitions of columns.
#pragma once

#include <string>
#include <vector>

#include "formats/sql/database.h"

namespace weir::sql {

// What follows a column's name. The constraints that it has are added to `rules`.
Result<Column> ParseColumn(Cursor& cursor, std::string name, Database& database,
                           std::vector<Rule>& rules);

// What follows a column's type, up to the first word that is none of it.
Status ParseColumnOptions(Cursor& cursor, Column& column, std::vector<Rule>& rules);

// A constant becomes the field's default, and anything else an attribute.
void SetDefault(Tokens expression, Dialect dialect, Field& field);
void ClearDefault(Field& field);
void EraseAttribute(Field& field, std::string_view key);

// "(a = 'x', 'b')" or "a = 'x'", after TAG or TAGS, as "a=x" and "b".
Status ParseTags(Cursor& cursor, std::vector<std::string>& tags);

// "MASKING POLICY p USING (a)" and the like, if one is next. Its text is added to the attributes.
bool TakePolicy(Cursor& cursor, Json& attributes);

}  // namespace weir::sql
