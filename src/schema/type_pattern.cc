#include "schema/type_pattern.h"

#include <algorithm>
#include <ranges>

#include "base/text.h"
#include "schema/spelling.h"
#include "schema/walk.h"

namespace weir {
namespace {

std::string Word(const Type& type) {
  const std::string name = TypeName(type);
  return name.substr(0, name.find('('));
}

const std::map<std::string, Shape, std::less<>>& ShapesByWord() {
  static const auto kShapes = [] {
    std::vector<Shape> shapes = {
        NullType{},      BooleanType{},  FloatType{32}, FloatType{64},
        DecimalType{},   StringType{},   BinaryType{},  FixedType{},
        UuidType{},      DateType{},     TimeType{},    TimestampType{.is_instant = false},
        TimestampType{}, IntervalType{}, EnumType{},    StructType{},
        ListType{},      MapType{},      UnionType{},   RefType{},
        VariantType{},   GeometryType{}};
    for (const int bits : {8, 16, 32, 64}) {
      shapes.emplace_back(IntegerType{bits, true});
      shapes.emplace_back(IntegerType{bits, false});
    }
    std::map<std::string, Shape, std::less<>> words;
    for (const Shape& shape : shapes) words.emplace(Word({.shape = shape}), shape);
    return words;
  }();
  return kShapes;
}

// Below zero unless it is a whole number of a sensible size.
int Number(std::string_view text) {
  text = Trim(text);
  if (text.empty() || text.size() > 9 || text.find_first_not_of("0123456789") != text.npos)
    return -1;
  return std::stoi(std::string(text));
}

bool SetUnit(std::string_view text, TimeUnit& unit) {
  for (const TimeUnit candidate : {TimeUnit::kMillis, TimeUnit::kMicros, TimeUnit::kNanos}) {
    if (UnitName(candidate) == text) unit = candidate;
  }
  return UnitName(unit) == text;
}

bool SetParameters(std::string_view text, TypePattern& pattern) {
  Shape& shape = pattern.type.shape;
  if (auto* time = std::get_if<TimeType>(&shape)) return SetUnit(text, time->unit);
  if (auto* stamp = std::get_if<TimestampType>(&shape)) return SetUnit(text, stamp->unit);
  if (auto* decimal = std::get_if<DecimalType>(&shape)) {
    const size_t comma = text.find(',');
    *decimal = {Number(text.substr(0, comma)),
                comma == text.npos ? 0 : Number(text.substr(comma + 1))};
    return decimal->precision > 0 && decimal->scale >= 0 && decimal->scale <= decimal->precision;
  }
  if (auto* fixed = std::get_if<FixedType>(&shape)) {
    fixed->size = Number(text);
    return fixed->size > 0;
  }
  pattern.max_length = Number(text);
  return (pattern.type.Is<StringType>() || pattern.type.Is<BinaryType>()) && pattern.max_length > 0;
}

int MagnitudeBits(const IntegerType& integer) { return integer.bits - (integer.is_signed ? 1 : 0); }

bool HoldsInteger(const Type& to, const IntegerType& from) {
  const int bits = MagnitudeBits(from);
  if (const auto* integer = to.As<IntegerType>()) {
    return MagnitudeBits(*integer) >= bits && (integer->is_signed || !from.is_signed);
  }
  if (const auto* real = to.As<FloatType>()) return bits <= (real->bits == 64 ? 53 : 24);
  const auto* decimal = to.As<DecimalType>();
  const int digits = bits * 30103 / 100000 + 1;  // log10(2)
  return decimal != nullptr &&
         (!decimal->precision || *decimal->precision - decimal->scale >= digits);
}

bool HoldsDecimal(const DecimalType& to, const DecimalType& from) {
  if (!to.precision || !from.precision) return !to.precision;
  return to.scale >= from.scale &&
         int64_t{*to.precision} - to.scale >= int64_t{*from.precision} - from.scale;
}

// In characters for a string, and in bytes for the others; absent if it has no bound.
std::optional<int64_t> Longest(const Field& field, bool as_text) {
  if (field.type->Is<UuidType>()) return as_text ? 36 : 16;
  if (const auto* fixed = field.type->As<FixedType>()) return fixed->size;
  if (const auto* choice = field.type->As<EnumType>()) {
    int64_t longest = 0;
    for (const std::string& symbol : choice->symbols)
      longest = std::max(longest, std::ssize(symbol));
    return longest;
  }
  const bool is_alike = as_text == field.type->Is<StringType>();
  return is_alike ? field.constraints.max_length : std::nullopt;
}

bool HoldsInText(const Field& to, const Field& from) {
  const Type& source = *from.type;
  const bool as_text = to.type->Is<StringType>();
  const bool is_bytes = source.Is<BinaryType>() || source.Is<FixedType>();
  if (as_text ? is_bytes : !(is_bytes || source.Is<StringType>() || source.Is<UuidType>())) {
    return false;
  }
  const std::optional<int64_t> longest = Longest(from, as_text);
  return !to.constraints.max_length || (longest && longest <= to.constraints.max_length);
}

bool HoldsTimestamp(const TimestampType& to, const Type& source) {
  // Nanoseconds in 64 bits span only the years 1677 to 2262.
  const auto* from = source.As<TimestampType>();
  if (from == nullptr)
    return source.Is<DateType>() && !to.is_instant && to.unit != TimeUnit::kNanos;
  return from->is_instant == to.is_instant &&
         (from->unit == to.unit || (from->unit < to.unit && to.unit != TimeUnit::kNanos));
}

}  // namespace

Result<TypePattern> TypePattern::Parse(std::string_view text) {
  const size_t bracket = text.find('(');
  const std::string_view word = Trim(text.substr(0, bracket));
  const auto known = ShapesByWord().find(word);
  if (known == ShapesByWord().end()) {
    const auto keys = std::views::keys(ShapesByWord());
    const std::string hint =
        DidYouMean(word, std::vector<std::string_view>(keys.begin(), keys.end()));
    return Invalid("unknown type '{}'{}", word,
                   hint.empty() ? "; types are spelt as 'weir inspect' shows them" : hint);
  }
  TypePattern pattern{.type = {.shape = known->second}, .has_parameters = bracket != text.npos};
  if (pattern.has_parameters &&
      !(text.ends_with(')') &&
        SetParameters(Trim(text.substr(bracket + 1, text.size() - bracket - 2)), pattern))) {
    return Invalid(
        "'{}' has the wrong parameters; compare decimal(9,2), fixed(16), string(80) and "
        "time(millis)",
        text);
  }
  return pattern;
}

bool TypePattern::Matches(const Field& field) const {
  if (field.type->shape.index() != type.shape.index()) return false;
  if (!has_parameters) return Word(*field.type) == Word(type);
  return DetailedTypeName(*field.type) == DetailedTypeName(type) &&
         (!max_length || max_length == field.constraints.max_length);
}

bool HoldsEveryValue(const Field& to, const Field& from) {
  const Type& target = *to.type;
  const Type& source = *from.type;
  if (IsContainer(source) || source.Is<UnionType>()) return false;
  if (source.Is<NullType>() || target.Is<VariantType>()) return true;
  if (target.Is<StringType>() || target.Is<BinaryType>()) return HoldsInText(to, from);
  if (DetailedTypeName(target) == DetailedTypeName(source)) return true;
  if (source.Is<BooleanType>()) return target.Is<IntegerType>();
  if (source.Is<UuidType>()) return TypeName(target) == "fixed(16)";
  if (const auto* integer = source.As<IntegerType>()) return HoldsInteger(target, *integer);
  if (const auto* stamp = target.As<TimestampType>()) return HoldsTimestamp(*stamp, source);
  if (source.shape.index() != target.shape.index()) return false;
  if (const auto* real = source.As<FloatType>()) return real->bits <= target.As<FloatType>()->bits;
  if (const auto* time = source.As<TimeType>()) return time->unit <= target.As<TimeType>()->unit;
  const auto* decimal = source.As<DecimalType>();
  return decimal != nullptr && HoldsDecimal(*target.As<DecimalType>(), *decimal);
}

}  // namespace weir
