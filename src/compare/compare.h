// What differs between two schemas, of one format or of two, and who can still read whose data.
#pragma once

#include <optional>
#include <string>
#include <string_view>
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
  kConstraintsChanged,
};

// One reason why data cannot be read. Its rule is a row of compare/rules.h, or of a Judge.
struct Break : Finding {
  Direction direction = Direction::kBackward;
  // False where a registry would accept the change, and only the meaning breaks.
  bool on_wire = true;
  std::string_view advice;  // its rule's, for this direction
};

struct FieldDiff {
  std::string path;               // with NEW's names, and OLD's for what NEW lacks
  std::string old_name;           // if it was renamed
  Change change = Change::kNone;  // of several, the first in the order of Change
  std::string detail;             // what its types do not show: "+IDLE", "a.Order to b.Order"
  std::optional<std::string> old_type;
  std::optional<std::string> new_type;
  bool old_nullable = false;
  bool new_nullable = false;
  std::vector<Break> breaks;
  std::optional<std::string> old_path;  // in OLD, if that is not `path`
  // The root, a table or type of a file, and a map's key are listed only if they changed.
  bool always_listed = true;
};

struct Comparison {
  std::vector<FieldDiff> fields;
  Verdict verdict;  // by meaning
  // A registry's verdict, for two schemas of one registry format.
  std::optional<Verdict> wire_verdict;
  std::vector<Finding> warnings;

  // What `mode` forbids. Empty exactly if `verdict` satisfies it. Unless names were matched
  // loosely, one is `on_wire` exactly if `wire_verdict` does not satisfy it.
  std::vector<Break> Breaks(Mode mode) const;
};

// Which names are the same name. Each is looser than the one before.
enum class Naming {
  kExact,
  kAnyCase,
  kAnyStyle,  // userId, user_id and USER-ID
};

struct CompareOptions {
  Naming naming = Naming::kExact;  // a registry's verdict never heeds it
};

// Compares the two roots, by the model alone: see compare/documents.h for whole files. An
// incompatible pair is a result. It fails only beyond base/limits.h.
Result<Comparison> Compare(const Schema& old_schema, const Schema& new_schema,
                           const CompareOptions& options = {});

}  // namespace weir
