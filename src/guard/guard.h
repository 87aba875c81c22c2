#pragma once

#include <cstddef>
#include <vector>

#include "base/result.h"
#include "contract/plan.h"
#include "guard/check.h"
#include "guard/column.h"

namespace weir {

// A value that breaks a row rule, or that a tally rule counts.
struct Violation {
  size_t value;
  size_t rule;  // its index in the plan

  bool operator==(const Violation&) const = default;
};

// A plan's row and tally rules, compiled. Needs no key. Used by one thread at a time.
class Guard {
 public:
  // A rule that does not suit its column is an error.
  static Result<Guard> Make(const Plan& plan);

  // Runs every rule of the plan's column number `column`. Ordered by rule, then by value.
  std::vector<Violation> Run(size_t column, const ColumnView& values);

 private:
  struct CompiledRule {
    size_t rule;
    Check check;
  };

  std::vector<std::vector<CompiledRule>> columns_;
};

}  // namespace weir
