#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/result.h"
#include "contract/number.h"

namespace weir {

// The operators of one quality rule, all of which must hold. Without any, it always holds.
class Threshold {
 public:
  static constexpr std::array<std::string_view, 8> kOperators = {
      "mustBe",         "mustNotBe",           "mustBeGreaterThan", "mustBeGreaterOrEqualTo",
      "mustBeLessThan", "mustBeLessOrEqualTo", "mustBeBetween",     "mustNotBeBetween"};

  // Reads the kOperators among the keys of `rule`.
  static Result<Threshold> Read(const Json& rule, bool percent);

  bool empty() const { return comparisons_.empty(); }
  // Whether it is `mustBe: 0`, which can blame single rows.
  bool ForbidsAny() const;

  // In percent, `measured` is a count out of `total`, and 0 of 0 is 0 %.
  bool Holds(const Number& measured, int64_t total) const;

  // "< 5 percent"
  std::string ToText() const;

 private:
  // In the order of kOperators.
  enum class Operator { kIs, kIsNot, kAbove, kAtLeast, kBelow, kAtMost, kBetween, kNotBetween };

  struct Comparison {
    Operator op;
    Number first;
    Number second;
    std::string operands;  // as written

    bool Holds(const Number& measured, const Number& scale) const;
  };

  static Result<Comparison> ReadComparison(Operator op, std::string_view key, const Json& value);

  std::vector<Comparison> comparisons_;
  bool percent_ = false;
};

}  // namespace weir
