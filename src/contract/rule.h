// One rule of a contract, before it has met a table.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/json.h"
#include "contract/number.h"
#include "contract/threshold.h"

namespace weir {

// From the mildest to the strictest.
enum class Action { kWarn, kQuarantine, kReject };
inline constexpr std::array<std::string_view, 3> kActionNames = {"warn", "quarantine", "reject"};

// The tests of one value. NULL passes all but NotNull and NotMissing. Literals stay as written,
// because only the column's type says what they mean.
struct NotNull {};
struct NotMissing {
  std::vector<Json> values;
};
struct InRange {
  enum class Measure { kValue, kLength, kItems, kProperties };
  Measure measure = Measure::kValue;
  Json lower;  // null for none
  Json upper;
  bool exclusive = false;
};
struct MultipleOf {
  Number step;
};
struct IsValid {
  std::optional<std::vector<Json>> values;
  std::optional<std::string> pattern;
};
struct HasFormat {
  std::string format;  // "email"
};
struct IsTime {};  // text in the format of its date, timestamp or time
struct UniqueItems {};
struct CanBeProtected {};

using ValueTest = std::variant<NotNull, NotMissing, InRange, MultipleOf, IsValid, HasFormat, IsTime,
                               UniqueItems, CanBeProtected>;

inline bool RejectsNull(const ValueTest& test) {
  return std::holds_alternative<NotNull>(test) || std::holds_alternative<NotMissing>(test);
}

enum class RuleKind {
  kRow,         // each value passes `test`
  kTally,       // the number of values that fail `test` meets `threshold`
  kUnique,      // no two rows agree in `properties`
  kDuplicates,  // the number that do meets `threshold`
  kRowCount,    // the number of rows meets `threshold`
  kForeignKey,  // `properties` are found in `targets`
  kPredicate,   // `sql` holds for each row
  kQuery,       // the answer of `sql` meets `threshold`
};

struct Rule {
  std::string name;
  int line = 0;
  Action action = Action::kReject;
  RuleKind kind = RuleKind::kRow;
  ValueTest test;
  Threshold threshold;
  std::vector<std::string> properties;  // references; empty for the property that has the rule
  std::vector<std::string> targets;     // references
  std::string sql;
  // Why Weir cannot run it, if so. Such a contract is valid, but binds to no table.
  std::string obstacle;
};

inline std::unexpected<Error> CannotRun(const Rule& rule, std::string_view column,
                                        std::string_view why) {
  return Fail(ErrorKind::kUnsupported, "line {}: the rule '{}'{} cannot be run: {}", rule.line,
              rule.name, column.empty() ? "" : Format(" on {}", column), why);
}

}  // namespace weir
