#include "policy/contracts/strictness.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/encodings.h"
#include "base/text.h"
#include "guard/divisor.h"
#include "guard/timeline.h"

namespace weir::policy {
namespace {

constexpr size_t kLongestQuote = 80;

bool TestsValues(const Rule& rule) {
  return rule.kind == RuleKind::kRow || rule.kind == RuleKind::kTally;
}

bool IsSubset(const std::vector<Json>& part, const std::vector<Json>& whole) {
  std::set<std::string_view> texts;
  for (const Json& value : whole) texts.insert(value.text());
  return std::ranges::all_of(part, [&](const Json& value) { return texts.contains(value.text()); });
}

std::partial_ordering Compare(const Json& a, const Json& b, const DeclaredType& type) {
  if (a.text() == b.text()) return std::partial_ordering::equivalent;
  if (type.is_temporal()) {
    const Result<Timeline> line =
        Timeline::Make({.type = MakeType(StringType{}), .declared = type});
    if (!line) return std::partial_ordering::unordered;
    const Result<Units> first = line->ReadLiteral(a.text());
    const Result<Units> second = line->ReadLiteral(b.text());
    if (first && second) return first->floor <=> second->floor;
  } else if (const auto x = Number::Parse(a.text()), y = Number::Parse(b.text()); x && y) {
    return *x <=> *y;
  }
  return std::partial_ordering::unordered;
}

bool IsWithin(const InRange& inner, const InRange& outer, const DeclaredType& type) {
  const auto in_order = [&](const Json& lower, const Json& higher) {
    const std::partial_ordering order = Compare(lower, higher, type);
    return order < 0 || (order == 0 && (inner.exclusive || !outer.exclusive));
  };
  return (outer.lower.is_null() || in_order(outer.lower, inner.lower)) &&
         (outer.upper.is_null() || in_order(inner.upper, outer.upper));
}

bool IsMultiple(const Number& multiple, const Number& step) {
  const Result<Divisor> divisor = Divisor::Make(step);
  if (!divisor || std::abs(multiple.exponent()) > 100) return multiple == step;
  const int scale = static_cast<int>(-multiple.exponent());
  const Units units = multiple.Scaled(scale);
  return units.exact && units.floor % divisor->InUnits(scale) == 0;
}

bool TestImplies(const ValueTest& first, const ValueTest& second, const DeclaredType& type) {
  if (const auto* missing = std::get_if<NotMissing>(&second)) {
    const auto* before = std::get_if<NotMissing>(&first);
    return IsSubset(missing->values, before != nullptr ? before->values : std::vector<Json>());
  }
  if (const auto* range = std::get_if<InRange>(&second)) {
    return IsWithin(std::get<InRange>(first), *range, type);
  }
  if (const auto* multiple = std::get_if<MultipleOf>(&second)) {
    return IsMultiple(std::get<MultipleOf>(first).step, multiple->step);
  }
  if (const auto* valid = std::get_if<IsValid>(&second)) {
    const auto& before = std::get<IsValid>(first);
    return (!valid->pattern || valid->pattern == before.pattern) &&
           (!valid->values || (before.values && IsSubset(*before.values, *valid->values)));
  }
  const auto* format = std::get_if<HasFormat>(&second);
  return format == nullptr || format->format == std::get<HasFormat>(first).format;
}

// A threshold's answer changes only at its operands, so these and their neighbours are all the
// measures that need trying.
std::vector<Number> TurningPoints(const std::string& thresholds, bool whole) {
  std::vector<Number> points = {Number(0)};
  for (const auto word : std::views::split(thresholds, ' ')) {
    const std::optional<Number> operand = Number::Parse(std::string_view(word));
    if (!operand) continue;
    if (whole) {
      const auto floor =
          static_cast<int64_t>(std::clamp<Int128>(operand->Scaled(0).floor, 0, 1L << 60));
      for (const int64_t step : {-1, 0, 1}) points.emplace_back(floor + step);
    } else {
      for (const char* factor : {"0.999999999999999999999999", "1", "1.000000000000000000000001"}) {
        points.push_back(*operand * *Number::Parse(factor));
      }
    }
  }
  if (!whole) points.insert(points.end(), {*Number::Parse("-1e-99"), *Number::Parse("1e-99")});
  points.emplace_back(1);  // which is also `true`
  return points;
}

bool ThresholdImplies(const Rule& first, const Rule& second) {
  constexpr int64_t kRows = 100;  // so that a measure is also its percentage
  const auto allows_none = [](const Rule& rule) {
    return rule.kind == RuleKind::kRow || rule.kind == RuleKind::kUnique;
  };
  const auto holds = [&](const Rule& rule, const Number& measure) {
    return allows_none(rule) ? measure == Number(0) : rule.threshold.Holds(measure, kRows);
  };
  if (allows_none(first)) return holds(second, Number(0));
  const std::string before = first.threshold.ToText();
  const std::string after = second.threshold.ToText();
  const bool in_percent = before.ends_with("percent");
  if (!allows_none(second) && in_percent != after.ends_with("percent")) return false;
  const bool is_query = first.kind == RuleKind::kQuery;
  return std::ranges::all_of(TurningPoints(before + " " + after, !in_percent && !is_query),
                             [&](const Number& measure) {
                               return (measure < Number(0) && !is_query) ||
                                      !holds(first, measure) || holds(second, measure);
                             });
}

std::string DescribeTest(const ValueTest& test) {
  return std::visit(
      Overloaded{
          [](const InRange& range) {
            return (range.lower.is_null() ? range.upper : range.lower).text();
          },
          [](const MultipleOf& multiple) { return Format("{}", multiple.step.ToReal(64)); },
          [](const HasFormat& format) { return format.format; },
          [](const NotMissing& missing) { return Format("({} listed)", missing.values.size()); },
          [](const IsValid& valid) {
            return Abridge(valid.pattern.value_or(""), kLongestQuote) +
                   (valid.values ? Format("({} listed)", valid.values->size()) : "");
          },
          [](const auto&) { return std::string(); }},
      test);
}

}  // namespace

std::string FamilyOf(const Rule& rule) {
  if (!rule.obstacle.empty()) return "unrunnable " + rule.name;
  if (!TestsValues(rule)) {
    const RuleKind kind = rule.kind == RuleKind::kDuplicates ? RuleKind::kUnique : rule.kind;
    return Format("kind {} {} > {} {}", std::to_underlying(kind),
                  ToLower(Join(rule.properties, ",")), ToLower(Join(rule.targets, ",")),
                  Trim(rule.sql));
  }
  if (RejectsNull(rule.test)) return "null";
  const auto* range = std::get_if<InRange>(&rule.test);
  if (range == nullptr) return Format("test {}", rule.test.index());
  return Format("range {} {} {}", std::to_underlying(range->measure), range->lower.is_null(),
                range->upper.is_null());
}

std::string Describe(const Rule& rule) {
  std::vector<std::string> parts = {rule.name, TestsValues(rule) ? DescribeTest(rule.test) : ""};
  if (!rule.properties.empty()) parts.push_back("of " + Join(rule.properties, ", "));
  if (!rule.targets.empty()) parts.push_back("to " + Join(rule.targets, ", "));
  if (!rule.sql.empty()) parts.push_back(Format("({})", Abridge(Trim(rule.sql), kLongestQuote)));
  if (rule.kind != RuleKind::kRow && rule.kind != RuleKind::kUnique) {
    parts.push_back(rule.threshold.ToText());
  }
  std::erase(parts, "");
  return Join(parts, " ");
}

bool Implies(const Rule& first, const Rule& second, const DeclaredType& type) {
  if (!second.obstacle.empty()) return true;
  return (!TestsValues(second) || TestImplies(first.test, second.test, type)) &&
         ThresholdImplies(first, second);
}

}  // namespace weir::policy
