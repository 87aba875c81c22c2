#pragma once

#include <string>
#include <vector>

#include "formats/sql/type_writer.h"

namespace weir::sql {

// What a column's definition depends on in the rest of its table.
struct ColumnSetting {
  QualifiedName table;
  bool is_key = false;  // it is in a primary key that will be written
  bool leads_key = false;
  bool keeps_expressions = true;  // no column was renamed, so expressions still name them rightly
  bool keeps_reference = false;   // the caller writes or reports the foreign key
};

struct WrittenColumn {
  std::string name;  // legal, without quotes
  WrittenType type;
  std::string definition;  // from the name on
  std::string comment;     // a statement, where the definition cannot hold it
  bool is_unique = false;

  // The parts of the definition, for statements that change one of them.
  bool is_required = false;
  std::string default_value;  // an expression
  std::string collation;      // these three with the space and the keywords before them
  std::string generator;
  std::string on_update;
  std::string check;  // a condition
  std::string doc;    // without quotes
};

// Whether a column of this type can be in a key.
bool IsKeyable(const WrittenType& type, Dialect dialect);

// Reports each loss but that of the key.
WrittenColumn WriteColumn(const Field& field, std::string name, WrittenType type,
                          const ColumnSetting& setting, Output& output);

}  // namespace weir::sql
