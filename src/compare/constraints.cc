#include "compare/constraints.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/text.h"
#include "schema/constraints.h"

namespace weir {
namespace {

// A decimal is spelt as a string.
std::optional<long double> NumberIn(const Json& value) {
  const std::string& text = value.text();
  long double number = 0;
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), number);
  if (parsed.ec != std::errc() || parsed.ptr != text.data() + text.size()) return std::nullopt;
  return number;
}

// Dates and times are in the order of their text.
std::partial_ordering Order(const Json& a, const Json& b) {
  const auto first = NumberIn(a);
  const auto second = NumberIn(b);
  if (first && second) return *first <=> *second;
  return first || second ? std::partial_ordering::unordered : a.text() <=> b.text();
}

// The nearest whole number that `bound` admits.
Bound OfIntegers(const Bound& bound, bool is_upper) {
  const std::optional<int64_t> limit = bound.value.AsInt();
  if (!bound.exclusive || !limit || *limit == (is_upper ? INT64_MIN : INT64_MAX)) return bound;
  return {*limit + (is_upper ? -1 : 1)};
}

bool Implies(const Bound& given, const Bound& wanted, bool is_upper) {
  const auto order = is_upper ? Order(wanted.value, given.value) : Order(given.value, wanted.value);
  return std::is_gt(order) || (std::is_eq(order) && (given.exclusive || !wanted.exclusive));
}

bool KeepsBound(const Field& writer, const std::optional<Bound>& wanted, bool is_upper) {
  if (!wanted) return true;
  const auto& given = is_upper ? writer.constraints.maximum : writer.constraints.minimum;
  const auto* integer = writer.type->As<IntegerType>();
  if (integer == nullptr) return given && Implies(*given, *wanted, is_upper);
  if (given && Implies(OfIntegers(*given, is_upper), *wanted, is_upper)) return true;
  const uint64_t most = UINT64_MAX >> (64 - integer->bits + (integer->is_signed ? 1 : 0));
  const int64_t least = integer->is_signed ? -static_cast<int64_t>(most) - 1 : 0;
  return Implies({is_upper ? Json(most) : Json(least)}, *wanted, is_upper);
}

bool KeepsStep(const Field& writer, const std::optional<Json>& wanted) {
  if (!wanted) return true;
  std::optional<long double> given;
  if (writer.type->Is<IntegerType>()) given = 1;
  if (const auto* decimal = writer.type->As<DecimalType>(); decimal && decimal->precision) {
    given = std::pow(10.0L, -decimal->scale);
  }
  if (writer.constraints.multiple_of) given = NumberIn(*writer.constraints.multiple_of);
  const std::optional<long double> step = NumberIn(*wanted);
  if (!given || !step || *step <= 0) return false;
  const long double times = *given / *step;
  return std::abs(times - std::round(times)) < 1e-12L * times;
}

bool HasValueRules(const Constraints& rules) {
  return rules.min_length || !rules.pattern.empty() || rules.minimum || rules.maximum ||
         rules.multiple_of || rules.min_items || rules.max_items || rules.unique_items;
}

Json AllRules(const Constraints& constraints, Dialect dialect) {
  Constraints stated = constraints;
  if (!dialect.has_keys) {
    stated.unique = false;
    stated.references.clear();
  }
  Json rules = ValueRules(stated);
  if (constraints.padded) rules.Add("padded", true);
  if (constraints.key_position && dialect.has_keys) rules.Add("key", *constraints.key_position);
  return rules;
}

std::string Spell(std::string_view rule, const Json& value) {
  return value.is_bool() ? std::string(rule) : Format("{} {}", rule, ToJson(value));
}

}  // namespace

bool IsSameValue(const Json& a, const Json& b) {
  if (a.is_number() && b.is_number() && a.text() != b.text()) return std::is_eq(Order(a, b));
  if (a.is_array() && b.is_array()) return std::ranges::equal(a.items(), b.items(), IsSameValue);
  return a == b;
}

std::string DescribeConstraints(const Constraints& before, const Constraints& after,
                                Dialect dialect) {
  if (before == after) return "";
  const Json old_rules = AllRules(before, dialect);
  const Json new_rules = AllRules(after, dialect);
  std::vector<std::string> changes;
  for (const auto& [rule, value] : new_rules.members()) {
    const Json* old_value = old_rules.Find(rule);
    if (old_value == nullptr) {
      changes.push_back("+" + Spell(rule, value));
    } else if (rule == "pattern" ? *old_value != value : !std::is_eq(Order(*old_value, value))) {
      changes.push_back(Format("{} to {}", Spell(rule, *old_value), ToJson(value)));
    }
  }
  for (const auto& [rule, value] : old_rules.members()) {
    if (new_rules.Find(rule) == nullptr) changes.push_back("-" + Spell(rule, value));
  }
  return Join(changes, ", ");
}

std::optional<int64_t> LongestValue(const Field& field) {
  if (field.type->Is<UuidType>()) return 36;
  if (const auto* fixed = field.type->As<FixedType>()) return fixed->size;
  const auto* symbols = field.type->As<EnumType>();
  if (symbols == nullptr) return field.constraints.max_length;
  int64_t longest = 0;
  for (const std::string& symbol : symbols->symbols) {
    longest = std::max<int64_t>(
        longest, std::ranges::count_if(symbol, [](char c) { return (c & 0xc0) != 0x80; }));
  }
  return longest;
}

std::optional<std::string> FirstUnkeptRule(const Field& reader, const Field& writer) {
  const Constraints& wanted = reader.constraints;
  const Constraints& given = writer.constraints;
  if (!HasValueRules(wanted)) return std::nullopt;
  Constraints unkept;
  if (wanted.min_length > given.min_length.value_or(0)) {
    unkept.min_length = wanted.min_length;
  } else if (!wanted.pattern.empty() && wanted.pattern != given.pattern) {
    unkept.pattern = wanted.pattern;
  } else if (!KeepsBound(writer, wanted.minimum, /*is_upper=*/false)) {
    unkept.minimum = wanted.minimum;
  } else if (!KeepsBound(writer, wanted.maximum, /*is_upper=*/true)) {
    unkept.maximum = wanted.maximum;
  } else if (!KeepsStep(writer, wanted.multiple_of)) {
    unkept.multiple_of = wanted.multiple_of;
  } else if (wanted.min_items > given.min_items.value_or(0)) {
    unkept.min_items = wanted.min_items;
  } else if (wanted.max_items && *wanted.max_items < given.max_items.value_or(INT64_MAX)) {
    unkept.max_items = wanted.max_items;
  } else if (wanted.unique_items && !given.unique_items) {
    unkept.unique_items = true;
  } else {
    return std::nullopt;
  }
  const Json rules = ValueRules(unkept);
  return Spell(rules.members().front().key, rules.members().front().value);
}

}  // namespace weir
