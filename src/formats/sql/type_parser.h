#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/finding.h"
#include "formats/sql/cursor.h"
#include "schema/schema.h"

namespace weir::sql {

// An enum, a domain or a composite type that a script has created.
struct UserType {
  Field field;  // what a column of this type starts as
  size_t depth = 0;
};

// Reads types, and counts the fields of all that it reads.
class TypeParser {
 public:
  using Lookup = std::function<const UserType*(const QualifiedName&)>;

  explicit TypeParser(std::vector<Finding>& warnings, Lookup lookup = nullptr)
      : warnings_(warnings), lookup_(std::move(lookup)) {}

  // A field without a name, nullable unless its type says otherwise.
  Result<Field> Parse(Cursor& cursor);
  // "a int, b text)", as a composite type lists them.
  Result<Field> ParseComposite(Cursor& cursor);

  Status CountField(const Cursor& cursor);

  // These describe the type that was read last.
  size_t depth() const { return deepest_; }
  bool is_native() const { return is_native_; }

 private:
  Result<Field> ParseAt(Cursor& cursor, size_t depth);
  Result<Field> ParseBare(Cursor& cursor, size_t depth);
  Result<Field> ParseElement(Cursor& cursor, size_t depth);
  Result<Field> ParseMember(Cursor& cursor, size_t depth);
  Result<Shape> ParseNested(Cursor& cursor, size_t depth);
  Result<Shape> ParseStruct(Cursor& cursor, std::string_view close, size_t depth);
  Result<Shape> ParseUnion(Cursor& cursor, std::string_view close, size_t depth);
  Result<Field> ParseNamed(Cursor& cursor, size_t depth);
  Status Reach(const Cursor& cursor, size_t depth);

  std::vector<Finding>& warnings_;
  Lookup lookup_;
  size_t fields_ = 0;
  size_t deepest_ = 0;
  bool is_native_ = true;
};

// "('a', 'b')".
Result<EnumType> ParseSymbols(Cursor& cursor);

// Takes COMMENT '...' or BigQuery's OPTIONS(description = '...') if one is next.
Result<bool> TakeDoc(Cursor& cursor, std::string& doc);

// A table gives null for an optional column that has no other default.
void SupplyNull(Field& field);

}  // namespace weir::sql
