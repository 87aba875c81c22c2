#include "contract/type_fit.h"

#include <cmath>
#include <utility>

#include "contract/physical_type.h"
#include "contract/token_length.h"
#include "schema/spelling.h"

namespace weir {
namespace {

int FormatBits(const DeclaredType& declared) { return std::stoi(declared.format.substr(1)); }

bool FitsNumber(const DeclaredType& declared, const Type& type) {
  const auto* integer = type.As<IntegerType>();
  const auto* real = type.As<FloatType>();
  const auto* decimal = type.As<DecimalType>();
  const bool whole = integer != nullptr || (decimal != nullptr && decimal->scale == 0);
  if (!whole && (declared.logical == LogicalType::kInteger || (!real && !decimal))) return false;
  if (declared.format.empty()) return true;
  if (declared.format[0] == 'f') {
    return (real != nullptr && real->bits == FormatBits(declared)) ||
           NamesType(declared.physical, type);
  }
  // Where Delta has no type of that format, any whole number will do, and FormatRange judges rows.
  if (declared.format[0] == 'u' || FormatBits(declared) == 128) return whole;
  return (integer != nullptr && integer->bits == FormatBits(declared)) ||
         (whole && NamesType(declared.physical, type));
}

bool FitsTime(const DeclaredType& declared, const Type& type, bool has_timestamps) {
  if (type.Is<StringType>()) {
    return !declared.format.empty() || NamesType(declared.physical, type) ||
           declared.logical == LogicalType::kTime;
  }
  const auto* timestamp = type.As<TimestampType>();
  if (declared.logical == LogicalType::kTime) return type.Is<TimeType>();
  if (declared.logical == LogicalType::kDate) {
    return type.Is<DateType>() ||
           (timestamp && (!has_timestamps || NamesType(declared.physical, type)));
  }
  return timestamp && declared.has_zone.value_or(timestamp->is_instant) == timestamp->is_instant;
}

bool FitsLogically(const DeclaredType& declared, const Type& type, bool has_timestamps) {
  // ODCS has no word for these, so tools pick any, and physicalType decides.
  if (IsBinary(type) || type.Is<IntervalType>() || type.Is<VariantType>()) {
    if (NamesType(declared.physical, type)) return true;
  }
  switch (*declared.logical) {
    case LogicalType::kString:
      return IsText(type) ||
             (IsBinary(type) && (declared.format == "binary" || declared.format == "byte"));
    case LogicalType::kInteger:
    case LogicalType::kNumber:
      return FitsNumber(declared, type);
    case LogicalType::kBoolean:
      return type.Is<BooleanType>();
    case LogicalType::kDate:
    case LogicalType::kTimestamp:
    case LogicalType::kTime:
      return FitsTime(declared, type, has_timestamps);
    case LogicalType::kArray:
    case LogicalType::kVector:
      return type.Is<ListType>();
    case LogicalType::kObject:
      return type.Is<StructType>() || type.Is<MapType>() || type.Is<VariantType>();
    case LogicalType::kMap:
      return type.Is<MapType>();
  }
  std::unreachable();
}

bool FitsDigits(const DeclaredType& declared, const Type& type) {
  if (declared.logical && declared.logical != LogicalType::kNumber) return true;
  const auto* decimal = type.As<DecimalType>();
  if (decimal == nullptr) return !declared.scale || NamesType(declared.physical, type);
  return (!declared.precision || declared.precision == decimal->precision) &&
         (!declared.scale || declared.scale == decimal->scale);
}

std::string Describe(const DeclaredType& declared) {
  std::string text(declared.logical ? kLogicalTypeNames[std::to_underlying(*declared.logical)]
                                    : declared.physical);
  if (!declared.format.empty()) text += ", format " + declared.format;
  if (declared.precision) text += Format(", precision {}", *declared.precision);
  if (declared.scale) text += Format(", scale {}", *declared.scale);
  if (declared.has_zone) text += Format(", timezone {}", *declared.has_zone);
  return text.starts_with(", ") ? text.substr(2) : text;
}

// What the contract asks for that the column is not; empty if nothing.
std::string Unmet(const Property& property, const Type& type, const Constraints& constraints,
                  bool has_timestamps) {
  const DeclaredType& declared = property.type;
  const bool fits = declared.logical
                        ? FitsLogically(declared, type, has_timestamps)
                        : !IsSparkTypeName(declared.physical) || NamesType(declared.physical, type);
  if (!fits || !FitsDigits(declared, type)) return Describe(declared);
  if (!property.properties.empty() && !type.Is<StructType>()) return "an object with properties";
  if (!property.items.empty() && !type.Is<ListType>()) return "an array";
  if (!property.entry.empty() && !type.Is<MapType>()) return "a map";
  if (!property.protection) return "";
  if (!type.Is<StringType>()) return "protect, which applies to strings";
  const Method method = property.protection->method;
  const int64_t shortest = TokenLength(method, 0).value_or(0);
  if (constraints.max_length.value_or(shortest) >= shortest) return "";
  return Format("{}, whose tokens need at least {} characters", MethodName(method), shortest);
}

std::string PowerOfTwo(int exponent, int plus) {
  // Exact: a power of two up to 2^128 is a double, and never ends in 0.
  std::string digits = Format("{:.0f}", std::ldexp(1.0, exponent));
  digits.back() = static_cast<char>(digits.back() + plus);
  return digits;
}

}  // namespace

bool IsText(const Type& type) {
  return type.Is<StringType>() || type.Is<EnumType>() || type.Is<UuidType>();
}

bool IsBinary(const Type& type) { return type.Is<BinaryType>() || type.Is<FixedType>(); }

std::optional<std::string> Misfit(const Property& property, const Type& type,
                                  const Constraints& constraints, bool has_timestamps) {
  const std::string unmet = Unmet(property, type, constraints, has_timestamps);
  if (unmet.empty()) return std::nullopt;
  return Format("the column is {}, but the contract says {}", DetailedTypeName(type, constraints),
                unmet);
}

std::optional<InRange> FormatRange(const DeclaredType& declared, const Type& type) {
  const bool numeric =
      declared.logical == LogicalType::kInteger || declared.logical == LogicalType::kNumber;
  if (!numeric || declared.format.empty() || declared.format[0] == 'f') return std::nullopt;
  const bool is_signed = declared.format[0] == 'i';
  const int bits = FormatBits(declared);
  const auto* integer = type.As<IntegerType>();
  if (integer && integer->is_signed == is_signed && integer->bits <= bits) return std::nullopt;
  if (!is_signed) return InRange{.lower = 0, .upper = Json::Number(PowerOfTwo(bits, -1))};
  return InRange{.lower = Json::Number("-" + PowerOfTwo(bits - 1, 0)),
                 .upper = Json::Number(PowerOfTwo(bits - 1, -1))};
}

}  // namespace weir
