#include "formats/jsonschema/scalars.h"

#include <algorithm>
#include <array>

#include "base/encodings.h"
#include "base/text.h"
#include "formats/common/reading.h"
#include "formats/common/writing.h"
#include "schema/spelling.h"
#include "schema/values.h"

namespace weir::jsonschema {
namespace {

constexpr int64_t kLargestSize = 1 << 30;

int64_t Base64Length(int64_t bytes) { return (bytes + 2) / 3 * 4; }

Json Least(IntegerType integer) {
  return integer.is_signed ? Json(INT64_MIN >> (64 - integer.bits)) : Json(0);
}

Json Greatest(IntegerType integer) {
  return UINT64_MAX >> (64 - integer.bits + (integer.is_signed ? 1 : 0));
}

// Reads keywords, and notes those that had a say.
class ScalarReader {
 public:
  explicit ScalarReader(const Json& keywords)
      : keywords_(keywords), format_(keywords["format"].text()) {}

  Type Read(Kinds kind) && {
    if (kind == kBooleans) return {.shape = BooleanType{}};
    if (kind == kIntegers) return Finish("integer", IntegerType{64}, &ScalarReader::Integer);
    if (kind == kStrings) return Finish("string", StringType{}, &ScalarReader::Text);
    return Finish("number", FloatType{64}, &ScalarReader::Number);
  }

 private:
  Type Finish(std::string_view name, Shape plain, Shape (ScalarReader::*read)()) {
    spelling_.Add("type", name);
    Shape shape = (this->*read)();
    return {.shape = std::move(shape),
            .carrier = MakeType(Type{.shape = std::move(plain), .attributes = spelling_})};
  }

  bool Take(std::string_view key, const Json& expected) {
    if (keywords_[key] != expected) return false;
    spelling_.Add(std::string(key), expected);
    return true;
  }

  bool TakeFormat(std::string_view format) { return Take("format", format); }

  std::optional<int> TakeNumber(std::string_view key, int64_t least, int64_t greatest) {
    const auto number = keywords_[key].AsInt();
    if (!number || *number < least || *number > greatest) return std::nullopt;
    Take(key, keywords_[key]);
    return static_cast<int>(*number);
  }

  Shape Integer() {
    for (const int bits : {8, 16, 32, 64}) {
      for (const IntegerType integer : {IntegerType{bits, true}, IntegerType{bits, false}}) {
        if (!TakeFormat(TypeName({.shape = integer}))) continue;
        Take("minimum", Least(integer));
        Take("maximum", Greatest(integer));
        return integer;
      }
    }
    // Some tools round the largest int64 upwards, so that alone must not count.
    const bool is_natural =
        keywords_["minimum"].is_number() && Magnitude(keywords_["minimum"]) >= 0;
    return IntegerType{64, !is_natural || Magnitude(keywords_["maximum"]) < 1e19L};
  }

  Shape Number() {
    if (TakeFormat("float") || TakeFormat("float32")) return FloatType{32};
    if (TakeFormat("double") || TakeFormat("float64") || !TakeFormat("decimal")) {
      return FloatType{64};
    }
    const auto precision = TakeNumber("x-precision", 1, kLargestSize);
    if (!precision) return DecimalType{};
    return DecimalType{precision, TakeNumber("x-scale", 0, *precision).value_or(0)};
  }

  Shape Text() {
    if (Take("contentEncoding", "base64") || TakeFormat("byte") || TakeFormat("binary") ||
        keywords_["type"].text() == "file") {
      return Bytes();
    }
    if (TakeFormat("uuid")) return UuidType{};
    if (TakeFormat("date")) return DateType{};
    if (TakeFormat("time") || TakeFormat("time-local")) return TimeType{Unit()};
    if (TakeFormat("date-time") || TakeFormat("date-time-local")) {
      return TimestampType{Unit(), format_ == "date-time"};
    }
    if (TakeFormat("duration")) {
      const std::string& range = keywords_["x-interval"].text();
      return IntervalType{Take("x-interval", range) ? range : ""};
    }
    const std::string& name = keywords_["x-geometry"].text();
    const auto geometry = ParseGeometry(name);
    if (geometry && TakeFormat("wkt") && Take("x-geometry", name)) return *geometry;
    return StringType{};
  }

  Shape Bytes() {
    const auto size = TakeNumber("x-fixed-size", 0, kLargestSize);
    if (!size) return BinaryType{};
    Take("minLength", Base64Length(*size));
    Take("maxLength", Base64Length(*size));
    return FixedType{*size};
  }

  TimeUnit Unit() {
    if (Take("x-time-unit", "millis")) return TimeUnit::kMillis;
    return Take("x-time-unit", "nanos") ? TimeUnit::kNanos : TimeUnit::kMicros;
  }

  const Json& keywords_;
  const std::string& format_;
  Json spelling_ = Json::Object();
};

// The names with -local are those of OpenAPI's format registry.
std::string FormatOf(const Type& type) {
  if (type.Is<IntegerType>() || type.Is<UuidType>() || type.Is<DateType>()) return TypeName(type);
  if (const auto* real = type.As<FloatType>()) return real->bits == 64 ? "double" : "float";
  if (const auto* stamp = type.As<TimestampType>()) {
    return stamp->is_instant ? "date-time" : "date-time-local";
  }
  if (type.Is<DecimalType>()) return "decimal";
  if (type.Is<TimeType>()) return "time-local";
  if (type.Is<IntervalType>()) return "duration";
  return type.Is<GeometryType>() ? "wkt" : "";
}

std::optional<Json> IfFits(const Type& type, const Json& value) {
  if (const auto* choice = type.As<EnumType>()) {
    if (!std::ranges::contains(choice->symbols, value.text())) return std::nullopt;
  }
  const bool is_scalar = !value.is_array() && !value.is_object();
  const bool fits =
      type.Is<VariantType>() || (is_scalar && (KindOfValue(value) & ~KindsOfType(type)) == 0);
  return fits ? std::optional(value) : std::nullopt;
}

std::optional<Json> ReadScalarValue(const Type& type, const Json& value) {
  if (const auto* integer = type.As<IntegerType>(); integer != nullptr && value.is_number()) {
    if (Magnitude(value) < Magnitude(Least(*integer)) ||
        Magnitude(value) > Magnitude(Greatest(*integer))) {
      return std::nullopt;
    }
    if (!value.text().contains('.') && !ToLower(value.text()).contains('e')) return value;
    return WholeNumber(value);
  }
  if (!IfFits(type, value)) return std::nullopt;
  if (type.Is<DecimalType>()) return value.text();
  if (type.Is<BinaryType>() || type.Is<FixedType>()) {
    return DecodeBase64(value.text()).transform(ToHex);
  }
  if (!IsTemporal(type)) return value;
  const auto count = TemporalCount(type, value.text());
  return count ? TemporalText(type, *count) : std::nullopt;
}

std::optional<Json> WriteScalarValue(const Type& type, const Json& value) {
  if (type.Is<IntegerType>() && value.is_number()) return value;
  if (type.Is<DecimalType>()) {
    const Result<Json> number = ParseJson(value.text());
    return number && number->is_number() ? std::optional(*number) : std::nullopt;
  }
  if (!IfFits(type, value)) return std::nullopt;
  if (!type.Is<BinaryType>() && !type.Is<FixedType>()) return value;
  return FromHex(value.text()).transform(EncodeBase64);
}

}  // namespace

Type ReadScalar(Kinds kind, const Json& keywords) { return ScalarReader(keywords).Read(kind); }

Json WriteScalar(const Type& type) {
  const Kinds kinds = KindsOfType(type);
  Json json = Json::Object({{"type", kinds == kStrings    ? "string"
                                     : kinds == kNumbers  ? "number"
                                     : kinds == kIntegers ? "integer"
                                                          : TypeName(type)}});
  if (const std::string format = FormatOf(type); !format.empty()) json.Add("format", format);
  if (type.Is<BinaryType>() || type.Is<FixedType>()) json.Add("contentEncoding", "base64");
  const auto add_unit = [&json](TimeUnit unit) {
    if (unit != TimeUnit::kMicros) json.Add("x-time-unit", UnitName(unit));
  };
  if (const auto* integer = type.As<IntegerType>()) {
    json.Add("minimum", Least(*integer));
    json.Add("maximum", Greatest(*integer));
  } else if (const auto* decimal = type.As<DecimalType>(); decimal && decimal->precision) {
    json.Add("x-precision", *decimal->precision);
    json.Add("x-scale", decimal->scale);
  } else if (const auto* fixed = type.As<FixedType>()) {
    json.Add("minLength", Base64Length(fixed->size));
    json.Add("maxLength", Base64Length(fixed->size));
    json.Add("x-fixed-size", fixed->size);
  } else if (const auto* time = type.As<TimeType>()) {
    add_unit(time->unit);
  } else if (const auto* stamp = type.As<TimestampType>()) {
    add_unit(stamp->unit);
  } else if (const auto* interval = type.As<IntervalType>(); interval && !interval->range.empty()) {
    json.Add("x-interval", interval->range);
  } else if (const auto* geometry = type.As<GeometryType>()) {
    json.Add("x-geometry", GeometryName(*geometry));
  }
  return json;
}

std::optional<Json> ReadValue(const Field& field, const Json& value) {
  std::optional<Json> read = Respell(field, value, ReadScalarValue);
  // A struct drops the members that it does not know.
  if (read && read->members().size() != value.members().size()) return std::nullopt;
  return read;
}

std::optional<Json> WriteValue(const Field& field, const Json& value) {
  return Respell(field, value, WriteScalarValue);
}

}  // namespace weir::jsonschema
