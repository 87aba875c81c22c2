#include "contract/threshold.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "contract/fields.h"

namespace weir {

Result<Threshold::Comparison> Threshold::ReadComparison(Operator op, std::string_view key,
                                                        const Json& value) {
  Comparison comparison{.op = op, .operands = value.text()};
  if (op == Operator::kBetween || op == Operator::kNotBetween) {
    const std::vector<Json>& ends = value.items();
    if (ends.size() != 2) return InvalidAt(value, "{} takes a list of two numbers", key);
    WEIR_ASSIGN_OR_RETURN(comparison.first, fields::Decimal(ends[0], key));
    WEIR_ASSIGN_OR_RETURN(comparison.second, fields::Decimal(ends[1], key));
    if (comparison.first > comparison.second) {
      return InvalidAt(value, "{} takes the smaller number first", key);
    }
    comparison.operands = ends[0].text() + " and " + ends[1].text();
  } else if (value.is_bool()) {
    comparison.first = Number(*value.AsBool() ? 1 : 0);  // as a query's answer is measured
  } else {
    WEIR_ASSIGN_OR_RETURN(comparison.first, fields::Decimal(value, key));
  }
  return comparison;
}

Result<Threshold> Threshold::Read(const Json& rule, bool percent) {
  Threshold threshold;
  threshold.percent_ = percent;
  for (size_t i = 0; i < kOperators.size(); ++i) {
    if (const Json* value = rule.Find(kOperators[i])) {
      WEIR_ASSIGN_OR_RETURN(threshold.comparisons_.emplace_back(),
                            ReadComparison(static_cast<Operator>(i), kOperators[i], *value));
    }
  }
  return threshold;
}

bool Threshold::ForbidsAny() const {
  return comparisons_.size() == 1 && comparisons_[0].op == Operator::kIs &&
         comparisons_[0].first == Number();
}

bool Threshold::Comparison::Holds(const Number& measured, const Number& scale) const {
  const std::strong_ordering order = measured <=> first * scale;
  switch (op) {
    case Operator::kIs:
      return order == 0;
    case Operator::kIsNot:
      return order != 0;
    case Operator::kAbove:
      return order > 0;
    case Operator::kAtLeast:
      return order >= 0;
    case Operator::kBelow:
      return order < 0;
    case Operator::kAtMost:
      return order <= 0;
    case Operator::kBetween:
      return order >= 0 && measured <= second * scale;
    case Operator::kNotBetween:
      return order < 0 || measured > second * scale;
  }
  std::unreachable();
}

bool Threshold::Holds(const Number& measured, int64_t total) const {
  // Cross-multiplied, so that nothing is rounded.
  const Number left = percent_ ? measured * Number(100) : measured;
  const Number scale(percent_ ? std::max<int64_t>(total, 1) : 1);
  return std::ranges::all_of(comparisons_,
                             [&](const Comparison& each) { return each.Holds(left, scale); });
}

std::string Threshold::ToText() const {
  constexpr std::array kSigns = {"=", "!=", ">", ">=", "<", "<=", "between", "not between"};
  std::vector<std::string> parts;
  parts.reserve(comparisons_.size());
  for (const Comparison& each : comparisons_) {
    parts.push_back(Format("{} {}", kSigns[std::to_underlying(each.op)], each.operands));
  }
  return Join(parts, " and ") + (percent_ ? " percent" : "");
}

}  // namespace weir
