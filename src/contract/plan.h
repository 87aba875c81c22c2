// A contract's object bound to the columns of a table or a file: what to check, and where.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/finding.h"
#include "base/result.h"
#include "contract/contract.h"
#include "schema/schema.h"

namespace weir {

struct Step {
  enum class Kind { kField, kElement, kKey, kValue };
  Kind kind = Kind::kField;
  std::string field;  // as the table spells it
};
using Path = std::vector<Step>;

// How a column's values reach the kernel.
enum class Encoding {
  kInteger,   // integers, booleans (0 or 1), dates (days), times and timestamps (in their unit)
  kReal,      // floats too are widened
  kDecimal,   // unscaled
  kBytes,     // strings and binary
  kSize,      // as integers: a list's or map's size, or a struct's number of non-NULL fields
  kRepeats,   // as integers: how many of a list's elements equal an earlier one
  kPresence,  // only which are NULL
};

// Nested data is flat here: a value for each element or entry, and none beneath a NULL.
struct PlannedColumn {
  std::string name;  // "tags[].code"
  Path path;
  Encoding encoding = Encoding::kPresence;
  TypePtr type;
  DeclaredType declared;
  std::optional<Protection> protection;
};

// The placeholders in its `sql` are filled in, but for {object}.
struct PlannedRule : Rule {
  std::string column;                       // for reports: empty, or names separated by ", "
  size_t input = 0;                         // kRow and kTally: the index of its column
  std::vector<Path> paths;                  // kUnique, kDuplicates and kForeignKey
  std::string parent;                       // kForeignKey: the table
  std::vector<std::string> parent_columns;  // and its columns, one for each path
};

struct Plan {
  std::string id;
  std::string version;
  std::string object;
  Action on_fail = Action::kReject;
  Threshold max_failed;
  // missing_column, extra_column and retyped_column. With any, nothing may be written.
  std::vector<Finding> mismatches;
  // Optional top-level columns that the table lacks so far. Their rules are left out.
  std::vector<std::string> absent;
  std::vector<PlannedColumn> columns;  // those with a value to test or to protect
  std::vector<PlannedRule> rules;

  // The names of the keys that its protections use.
  std::vector<std::string> Keys() const;
  // Whether it quarantines rows that hold protected values.
  bool NeedsSealKey() const;
};

// `object` is as for FindObject. A rule that cannot be run is an error; a mismatch is not.
Result<Plan> Bind(const Contract& contract, std::string_view object, const Schema& table);

}  // namespace weir
