// Runs the kernel on a batch, and says what becomes of each row.
#pragma once

#include <cstdint>
#include <vector>

#include "base/result.h"
#include "contract/plan.h"
#include "data/source.h"
#include "data/validate/flat.h"
#include "guard/guard.h"

namespace weir::data {

// Failed by a value that is not of its column's type.
inline constexpr std::string_view kTypeRule = "type";

// From the mildest to the strictest.
enum class Fate : uint8_t { kPassed, kWarned, kHeld };

struct Failure {
  int32_t row;
  // Among the plan's rules; after those comes the rule `type` of each of the source's columns.
  uint32_t rule;

  auto operator<=>(const Failure&) const = default;
};

struct Verdicts {
  std::vector<Fate> fates;        // by row
  std::vector<Failure> failures;  // each once
  std::vector<uint32_t> tallied;  // a tally's rule, for each row that it counts

  void Blame(int32_t row, size_t rule, Action action);
};

// For one thread at a time.
class Judge {
 public:
  // `plan` must outlive it.
  static Result<Judge> Make(const Plan& plan);

  // By the rules that need no other row.
  Verdicts Run(const Batch& batch);

 private:
  Judge(const Plan& plan, Guard guard) : plan_(&plan), guard_(std::move(guard)) {}

  const Plan* plan_;
  Guard guard_;
  Encoder encoder_;
};

}  // namespace weir::data
