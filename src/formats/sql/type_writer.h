#pragma once

#include <string>

#include "formats/sql/output.h"

namespace weir::sql {

struct WrittenType {
  std::string text;
  // What the text holds: the type of its values, and the length that it keeps.
  Field holds;
  bool is_source_text = false;
};

// The type of a column of `table`. It reports the loss of the type and of whatever lies beneath
// it; the column's own length, doc and the rest are the caller's. Fails on recursion.
Result<WrittenType> WriteType(const Field& column, const std::string& path,
                              const QualifiedName& table, Output& output);

// Reports what `written` does not keep of the field's length and padding.
void ReportLength(const Field& field, const WrittenType& written, const std::string& path,
                  Output& output);

}  // namespace weir::sql
