#include "formats/odcs/declaration.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"
#include "formats/common/reading.h"
#include "formats/odcs/physical_type.h"
#include "formats/spark/writer.h"
#include "schema/values.h"

namespace weir::odcs {
namespace {

constexpr auto kLogicalTypes =
    std::to_array<std::string_view>({"string", "integer", "number", "boolean", "date", "timestamp",
                                     "time", "array", "object", "map", "vector"});
constexpr auto kNumberFormats = std::to_array<std::string_view>(
    {"i8", "i16", "i32", "i64", "i128", "u8", "u16", "u32", "u64", "u128", "f32", "f64"});
constexpr int kTableDigits = 38;

bool StartsWithAny(std::string_view physical, std::initializer_list<std::string_view> words) {
  const std::string lower = ToLower(Trim(physical));
  return std::ranges::contains(words, std::string_view(lower).substr(0, lower.find_first_of(" (")));
}

Shape NumberShape(const Declaration& declared, const Type& physical) {
  const bool is_whole = declared.logical == "integer";
  const auto* decimal = physical.As<DecimalType>();
  const bool is_binary = physical.Is<IntegerType>() || physical.Is<FloatType>();
  if (!is_whole && !is_binary && (declared.scale || (declared.precision && decimal != nullptr))) {
    const DecimalType given = decimal != nullptr ? *decimal : DecimalType{};
    return DecimalType{declared.precision.value_or(given.precision.value_or(kTableDigits)),
                       declared.scale.value_or(given.scale)};
  }
  if (!declared.format.empty()) {
    const int bits = AsCount(declared.format.substr(1)).value_or(64);
    if (declared.format[0] == 'f') return decimal != nullptr ? physical.shape : FloatType{bits};
    if (bits > 64) return DecimalType{kTableDigits, 0};
    return IntegerType{bits, declared.format[0] == 'i'};
  }
  if (!is_whole) return is_binary || decimal != nullptr ? physical.shape : FloatType{64};
  const bool has_digits = decimal != nullptr && decimal->precision && decimal->scale == 0;
  return physical.Is<IntegerType>() || has_digits ? physical.shape : IntegerType{64};
}

Shape TemporalShape(const Declaration& declared, const Type& physical) {
  if (StartsWithAny(declared.physical, {"string", "varchar", "char"})) return StringType{};
  if (declared.logical == "time") return physical.Is<TimeType>() ? physical.shape : TimeType{};
  const auto* given = physical.As<TimestampType>();
  if (declared.logical == "date" &&
      !StartsWithAny(declared.physical, {"timestamp", "timestamp_ltz", "timestamp_ntz"})) {
    return DateType{};
  }
  TimestampType stamp = given != nullptr ? *given : TimestampType{};
  stamp.is_instant = declared.has_zone.value_or(stamp.is_instant);
  return stamp;
}

// The physicalType narrows the logicalType, and is passed over where it contradicts it.
Shape LogicalShape(const Declaration& declared, const Type& physical) {
  const std::string& logical = declared.logical;
  if (logical == "integer" || logical == "number") return NumberShape(declared, physical);
  if (logical == "boolean") return BooleanType{};
  if (logical == "string") {
    if (declared.format == "binary") return BinaryType{};
    if (declared.format == "uuid" || physical.Is<UuidType>()) return UuidType{};
    return StringType{};
  }
  if (logical == "date" || logical.starts_with("time")) return TemporalShape(declared, physical);
  const Field any{.type = MakeType(VariantType{}), .nullable = true};
  if (logical == "array" || logical == "vector") {
    if (physical.Is<ListType>()) return physical.shape;
    return ListType{logical == "array" ? any : Field{.type = MakeType(FloatType{64})}};
  }
  if (physical.Is<MapType>() || (logical == "object" && physical.Is<StructType>())) {
    return physical.shape;
  }
  if (logical == "map") return MapType{{.type = MakeType(StringType{})}, any};
  return VariantType{};
}

std::string WithDigits(std::string_view word, TimeUnit unit) {
  return unit == TimeUnit::kMicros ? "" : Format("{}({})", word, FractionDigits(unit));
}

std::unexpected<Error> NotOneOf(const Json& value, std::string_view key, std::string_view path,
                                std::span<const std::string_view> words) {
  return InvalidField(value, path, "unknown {} {}{}", key, ToJson(value),
                      DidYouMean(value.text(), words));
}

}  // namespace

Result<Declaration> ReadDeclaration(const Json& property, std::string_view path) {
  const Json& logical = property["logicalType"];
  if (!logical.is_null() && !std::ranges::contains(kLogicalTypes, logical.text())) {
    return NotOneOf(logical, "logicalType", path, kLogicalTypes);
  }
  Declaration declared{.logical = logical.text(), .physical = property["physicalType"].text()};
  const Json& options = property["logicalTypeOptions"];
  const Json& format = options["format"];
  if (declared.logical == "integer" || declared.logical == "number") {
    if (!format.is_null() && !std::ranges::contains(kNumberFormats, format.text())) {
      return NotOneOf(format, "format", path, kNumberFormats);
    }
    declared.format = format.text();
  } else if (declared.logical == "string" && (format == "uuid" || format == "binary")) {
    declared.format = format.text();
  } else if (declared.logical == "timestamp") {
    WEIR_ASSIGN_OR_RETURN(declared.has_zone, OptionalBool(options, "timezone", path));
  }
  if (declared.logical != "number") return declared;
  if (const Json* value = FindCustom(property, "scale")) declared.scale = AsCount(*value);
  if (const Json* value = FindCustom(property, "precision"); value && AsCount(*value) > 0) {
    declared.precision = AsCount(*value);
  }
  return declared;
}

Field DeclaredField(const Declaration& declaration) {
  Field physical =
      ReadPhysicalType(declaration.physical).value_or(Field{.type = MakeType(VariantType{})});
  // ODCS has no logicalType for these, so tools pick any.
  if (declaration.logical.empty() ||
      StartsWithAny(declaration.physical, {"binary", "interval", "variant"})) {
    return physical;
  }
  Field field{.type = MakeType(LogicalShape(declaration, *physical.type))};
  if (field.type->Is<StringType>()) field.constraints = physical.constraints;
  return field;
}

Declaration Declare(const Field& field) {
  const Type& type = *field.type;
  if (const auto* integer = type.As<IntegerType>()) {
    return {"integer", Format("{}{}", integer->is_signed ? 'i' : 'u', integer->bits)};
  }
  if (const auto* real = type.As<FloatType>()) return {"number", Format("f{}", real->bits)};
  if (const auto* decimal = type.As<DecimalType>()) {
    if (!decimal->precision) return {.logical = "number", .physical = "decimal"};
    return {.logical = "number", .precision = decimal->precision, .scale = decimal->scale};
  }
  if (const auto* time = type.As<TimeType>()) {
    return {.logical = "time", .physical = WithDigits("time", time->unit)};
  }
  if (const auto* stamp = type.As<TimestampType>()) {
    return {.logical = "timestamp",
            .has_zone = stamp->is_instant,
            .physical = WithDigits(stamp->is_instant ? "timestamp" : "timestamp_ntz", stamp->unit)};
  }
  if (type.Is<StringType>() || type.Is<EnumType>()) {
    const Constraints& given = field.constraints;
    const bool is_char = given.padded && given.max_length;
    return {.logical = "string", .physical = is_char ? Format("char({})", *given.max_length) : ""};
  }
  if (type.Is<UuidType>()) return {"string", "uuid"};
  if (type.Is<BooleanType>()) return {"boolean"};
  if (type.Is<DateType>()) return {"date"};
  if (type.Is<StructType>()) return {"object"};
  if (type.Is<ListType>()) return {"array"};
  return {.physical = spark::SqlTypeName(type)};
}

std::string Spell(const Declaration& declaration) {
  std::string text = declaration.logical;
  if (!declaration.format.empty()) text += ", format " + declaration.format;
  if (declaration.has_zone) text += Format(", timezone {}", *declaration.has_zone);
  if (declaration.precision) text += Format(", precision {}", *declaration.precision);
  if (declaration.scale) text += Format(", scale {}", *declaration.scale);
  if (!declaration.physical.empty()) text += ", physicalType " + declaration.physical;
  return text.starts_with(", ") ? text.substr(2) : text;
}

Declaration ParseSpelling(std::string_view spelling) {
  constexpr std::string_view kLast = "physicalType ";
  Declaration declared;
  while (!spelling.empty() && !spelling.starts_with(kLast)) {
    const std::string_view part = spelling.substr(0, spelling.find(", "));
    spelling.remove_prefix(std::min(part.size() + 2, spelling.size()));
    const std::string_view value = part.substr(part.find(' ') + 1);
    if (std::ranges::contains(kLogicalTypes, part)) declared.logical = part;
    if (part.starts_with("format ")) declared.format = value;
    if (part.starts_with("timezone ")) declared.has_zone = value == "true";
    if (part.starts_with("precision ")) declared.precision = AsCount(value);
    if (part.starts_with("scale ")) declared.scale = AsCount(value);
  }
  if (!spelling.empty()) declared.physical = spelling.substr(kLast.size());
  return declared;
}

std::optional<int> AsCount(const Json& value) {
  const std::vector<int> numbers = TypeArguments("(" + value.text() + ")", "");
  return numbers.size() == 1 ? std::optional(numbers[0]) : std::nullopt;
}

const Json* FindCustom(const Json& holder, std::string_view name) {
  for (const Json& entry : holder["customProperties"].items()) {
    const std::string vendor = ToLower(entry["vendor"].text());
    if (entry["property"].text() == name && (vendor.empty() || vendor == "weir")) {
      return entry.Find("value");
    }
  }
  return nullptr;
}

Json CustomProperty(std::string_view name, Json value) {
  return Json::Object({{"property", name}, {"value", std::move(value)}});
}

}  // namespace weir::odcs
