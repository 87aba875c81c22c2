// SQL piece by piece, for those who read a catalog or write statements of their own.
// formats/sql/quote.h has QuoteName and Literal.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/finding.h"
#include "base/result.h"
#include "formats/sql/dialect.h"
#include "formats/sql/quote.h"
#include "schema/schema.h"

namespace weir::sql {

// One type, such as Glue's "array<struct<p:decimal(7,3)>>", as a field without a name. An unknown
// type becomes a string, and adds a warning. Errors and warnings start with `subject`, which is to
// name the table and the column.
Result<Field> ParseType(std::string_view text, Dialect dialect, std::string_view subject,
                        std::vector<Finding>& warnings);

struct ColumnText {
  std::string name;                 // legal and quoted
  std::string type;                 // `numeric(9,2)`
  std::string definition;           // `"price" numeric(9,2) DEFAULT 0.00 NOT NULL`
  std::vector<std::string> before;  // statements that create the types and tags that it uses
  std::vector<std::string> after;   // COMMENT ON, where the definition cannot hold the comment
  std::vector<Finding> losses;      // keys, primary and foreign, are among them
};

// `format` is the Schema::format that the field came with. `dialect` is one that is written.
Result<ColumnText> RenderColumn(const Field& field, const QualifiedName& table,
                                std::string_view format, Dialect dialect);

}  // namespace weir::sql
