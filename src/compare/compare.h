// What differs between two schemas, of one format or of two, and who can still read whose data.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/finding.h"
#include "base/result.h"
#include "compare/common/mode.h"
#include "schema/schema.h"

namespace weir {

enum class Change {
  kNone,
  kAdded,
  kRemoved,
  kRenamed,
  kTypeChanged,
  kNullabilityChanged,
  kDefaultChanged,
};

// One reason why data cannot be read. Its rule is a row of compare/rules.h.
struct Break : Finding {
  Direction direction = Direction::kBackward;
};

struct FieldDiff {
  std::string path;               // in NEW; in OLD if the field was removed
  std::string old_name;           // if it was renamed
  Change change = Change::kNone;  // of several, the first in the order of Change
  std::string detail;             // what its types do not show: "+IDLE", "a.Order to b.Order"
  std::optional<std::string> old_type;
  std::optional<std::string> new_type;
  bool old_nullable = false;
  bool new_nullable = false;
  std::vector<Break> breaks;
};

struct Comparison {
  std::vector<FieldDiff> fields;
  Verdict verdict;  // by meaning
  // A registry's verdict, for two schemas of one registry format.
  std::optional<Verdict> wire_verdict;
  std::vector<Finding> warnings;

  // What `mode` forbids. Empty exactly if `verdict` satisfies it.
  std::vector<Break> Breaks(Mode mode) const;
};

// An incompatible pair is a result. It fails only beyond base/limits.h.
Result<Comparison> Compare(const Schema& old_schema, const Schema& new_schema);

}  // namespace weir
