#include "migrate/fit.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "formats/sql/attributes.h"
#include "schema/spelling.h"
#include "schema/type_pattern.h"
#include "schema/values.h"

namespace weir::migrate {
namespace {

using enum Family;
using sql::WrittenType;

std::optional<TimeUnit> UnitOf(const Type& type) {
  if (const auto* time = type.As<TimeType>()) return time->unit;
  if (const auto* stamp = type.As<TimestampType>()) return stamp->unit;
  return std::nullopt;
}

// Ranks the types that the model reads as one: timestamp(0) below timestamp(3), TEXT below
// LONGTEXT.
int64_t Room(const WrittenType& type, sql::Dialect dialect) {
  const std::string text = ToLower(type.text);
  if (const std::optional<TimeUnit> unit = UnitOf(*type.holds.type)) {
    const size_t digit = text.find_first_of("0123456789");
    if (digit != text.npos) return text[digit] - '0';
    return dialect == sql::kMySql ? 0 : FractionDigits(*unit);
  }
  if (dialect != sql::kMySql || type.holds.type->Is<EnumType>()) return 0;
  if (const auto* integer = type.holds.type->As<IntegerType>()) {
    return text.starts_with("mediumint") ? 24 : integer->bits;
  }
  if (const auto length = type.holds.constraints.max_length) {
    return *length * (FamilyOf(type) == kText ? 4 : 1);
  }
  if (!text.contains("text") && !text.contains("blob")) return 0;
  const int bytes = text.starts_with("tiny")     ? 1
                    : text.starts_with("medium") ? 3
                    : text.starts_with("long")   ? 4
                                                 : 2;
  return (int64_t{1} << (8 * bytes)) - 1;
}

bool HasCast(const WrittenType& from, const WrittenType& to) {
  const Family source = FamilyOf(from);
  const Family target = FamilyOf(to);
  const Type& a = *from.holds.type;
  const Type& b = *to.holds.type;
  if (a.Is<NullType>() || source == kText || target == kText || target == kJson) return true;
  if (source == kOther) return a.shape.index() == b.shape.index();
  return source == target || (source == kBoolean && b.Is<IntegerType>()) ||
         (a.Is<IntegerType>() && target == kBoolean);
}

Fit EnumFit(const WrittenType& from, const WrittenType& to) {
  const std::vector<std::string>& before = from.holds.type->As<EnumType>()->symbols;
  const std::vector<std::string>& after = to.holds.type->As<EnumType>()->symbols;
  if (before == after) return Fit::kSame;
  const std::set<std::string_view> kept(after.begin(), after.end());
  const auto is_kept = [&](const std::string& symbol) { return kept.contains(symbol); };
  return std::ranges::all_of(before, is_kept) ? Fit::kSafe : Fit::kLossy;
}

// Delta's type widening.
bool WidensInDelta(const Type& from, const Type& to) {
  const auto* integer = from.As<IntegerType>();
  if (const auto* decimal = to.As<DecimalType>(); decimal != nullptr && integer != nullptr) {
    return decimal->precision >= decimal->scale + (integer->bits == 64 ? 20 : 10);
  }
  if (integer != nullptr) return to.Is<IntegerType>() || TypeName(to) == "float64";
  return from.shape.index() == to.shape.index() || (from.Is<DateType>() && to.Is<TimestampType>());
}

}  // namespace

Family FamilyOf(const WrittenType& type) {
  const Type& holds = *type.holds.type;
  if (holds.Is<BooleanType>()) return kBoolean;
  if (holds.Is<IntegerType>() || holds.Is<FloatType>() || holds.Is<DecimalType>()) return kNumber;
  if (holds.Is<StringType>() || holds.Is<EnumType>()) return kText;
  if (holds.Is<BinaryType>() || holds.Is<FixedType>()) return kBytes;
  if (holds.Is<UuidType>()) return kUuid;
  if (holds.Is<DateType>() || holds.Is<TimestampType>()) return kMoment;
  return holds.Is<VariantType>() ? kJson : kOther;
}

std::string Flavor(const WrittenType& type) {
  const std::string text = ToLower(type.text);
  for (const std::string_view name : {"money", "year", "timestamp_tz"}) {
    if (text.starts_with(name)) return std::string(name);
  }
  return type.holds.attributes[sql::attribute::kSqlType].text();
}

std::optional<Fit> ScalarFit(const WrittenType& from, const WrittenType& to, sql::Dialect dialect) {
  const Field& a = from.holds;
  const Field& b = to.holds;
  if (a.type->Is<EnumType>() && b.type->Is<EnumType>()) return EnumFit(from, to);
  if (from.text == to.text) return Fit::kSame;
  if (!HasCast(from, to)) return std::nullopt;
  // json and jsonb, or OBJECT and VARIANT.
  if (FamilyOf(from) == kJson && FamilyOf(to) == kJson) {
    if (EqualsIgnoringCase(from.text, to.text)) return Fit::kSame;
    return EqualsIgnoringCase(to.text, "object") ? Fit::kLossy : Fit::kSafe;
  }
  const int64_t room = Room(to, dialect) - Room(from, dialect);
  if (DetailedTypeName(*a.type, a.constraints) == DetailedTypeName(*b.type, b.constraints) &&
      a.constraints.padded == b.constraints.padded && Flavor(from) == Flavor(to) && room == 0) {
    return Fit::kSame;
  }
  const bool shrinks = a.type->shape.index() == b.type->shape.index() && room < 0;
  // Text is parsed as JSON, bytes are decoded, and padding swallows a value's own last spaces.
  const bool reinterprets = (FamilyOf(from) == kText && FamilyOf(to) == kJson) ||
                            (b.constraints.padded && !a.constraints.padded) ||
                            (b.type->Is<GeometryType>() || !Flavor(to).empty());
  return HoldsEveryValue(b, a) && !shrinks && !reinterprets ? Fit::kSafe : Fit::kLossy;
}

bool WidensInPlace(const WrittenType& from, const WrittenType& to, sql::Dialect dialect) {
  if (ScalarFit(from, to, dialect) != Fit::kSafe) return false;
  const Type& a = *from.holds.type;
  const Type& b = *to.holds.type;
  const bool lengthens = a.Is<StringType>() && b.Is<StringType>() && !to.holds.constraints.padded;
  const bool is_numeric = FamilyOf(from) == kNumber && FamilyOf(to) == kNumber;
  if (dialect == sql::kSpark) return lengthens || (!a.Is<StringType>() && WidensInDelta(a, b));
  if (dialect == sql::kHive) return is_numeric || (b.Is<StringType>() && FamilyOf(from) != kOther);
  if (dialect == sql::kRedshift) return lengthens && !from.holds.constraints.padded;
  if (dialect == sql::kBigQuery) {
    return lengthens || is_numeric || (a.Is<BinaryType>() && b.Is<BinaryType>());
  }
  // Snowflake changes a number's precision, but not its scale.
  return lengthens || (a.Is<DecimalType>() && b.Is<DecimalType>() &&
                       a.As<DecimalType>()->scale == b.As<DecimalType>()->scale);
}

}  // namespace weir::migrate
