// What each dialect's ALTER TABLE can do to a column, and in which words.
#pragma once

#include <string>
#include <string_view>

#include "formats/sql/dialect.h"

namespace weir::migrate {

// Patterns for Fill, in which {0} is the column. An empty one is what the dialect cannot do.
struct Grammar {
  std::string_view add = "ADD COLUMN {0} {1}";  // {1} the rest of its definition
  std::string_view drop = "DROP COLUMN {0}";
  std::string_view rename = "RENAME COLUMN {0} TO {1}";  // {2} its type
  std::string_view restate;  // {1} the rest of its definition; it stands in for those below
  std::string_view retype;
  std::string_view set_default, drop_default;
  std::string_view require, relax;
  // Whole statements: {0} the table, {1} a string, {2} the column.
  std::string_view comment_on_column = "COMMENT ON COLUMN {0}.{2} IS {1}";
  std::string_view comment_on_table = "COMMENT ON TABLE {0} IS {1}";
  std::string_view no_comment = "NULL";
  bool adds_with_default = true;  // and gives it to the rows that exist
  bool has_positions = false;     // FIRST and AFTER
  bool updates = true;
};

const Grammar& GrammarOf(sql::Dialect dialect);

}  // namespace weir::migrate
