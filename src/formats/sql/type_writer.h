#pragma once

#include <string>
#include <vector>

#include "formats/sql/output.h"

namespace weir::sql {

struct WrittenField;

enum class Nest { kNone, kStruct, kList, kMap };

struct WrittenType {
  std::string text;
  // What the text holds: the type of its values, and the length that it keeps.
  Field holds;
  bool is_source_text = false;

  Nest nest = Nest::kNone;            // also for what is written as JSON
  std::vector<WrittenField> members;  // a struct's; or the element; or the key and the value
  TypePtr record;                     // the struct, or the one that stands for a union
  QualifiedName defined;              // of an enum or a struct in PostgreSQL
};

struct WrittenField {
  const Field* field = nullptr;
  std::string name;  // legal, without quotes; only a struct's members have one
  WrittenType type;
  bool is_required = false;
  std::string doc;  // if the dialect has a place for it
};

// The type of a column of `table`. It reports the loss of the type and of whatever lies beneath
// it; the column's own length, doc and the rest are the caller's. Fails on recursion.
Result<WrittenType> WriteType(const Field& column, const std::string& path,
                              const QualifiedName& table, Output& output);

// Reports what `written` does not keep of the field's length and padding.
void ReportLength(const Field& field, const WrittenType& written, const std::string& path,
                  Output& output);

}  // namespace weir::sql
