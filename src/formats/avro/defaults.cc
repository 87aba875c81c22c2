#include "formats/avro/defaults.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "formats/avro/logical_types.h"
#include "schema/values.h"

namespace weir::avro {
namespace {

// Avro writes each byte as the character of that code point.
std::optional<std::string> TextToBytes(std::string_view text) {
  std::string bytes;
  for (size_t i = 0; i < text.size(); ++i) {
    const auto lead = static_cast<unsigned char>(text[i]);
    if (lead > 0xc3) return std::nullopt;
    bytes += lead < 0x80 ? text[i] : static_cast<char>((lead << 6) | (text[++i] & 0x3f));
  }
  return bytes;
}

std::string BytesToText(std::string_view bytes) {
  std::string text;
  for (const unsigned char byte : bytes) {
    if (byte >= 0x80) text += static_cast<char>(0xc0 | (byte >> 6));
    text += static_cast<char>(byte < 0x80 ? byte : 0x80 | (byte & 0x3f));
  }
  return text;
}

bool IsBytes(const Type& type) { return type.Is<BinaryType>() || type.Is<FixedType>(); }

bool FitsPlain(const Type& type, const Json& value) {
  if (const auto* integer = type.As<IntegerType>()) {
    return value.AsInt() && (integer->bits > 32 || std::in_range<int32_t>(*value.AsInt()));
  }
  if (const auto* symbols = type.As<EnumType>()) {
    return value.is_string() && std::ranges::contains(symbols->symbols, value.text());
  }
  if (type.Is<FloatType>()) {
    return value.is_number() || value.text() == "NaN" || value.text() == "Infinity" ||
           value.text() == "-Infinity";
  }
  if (type.Is<BooleanType>()) return value.is_bool();
  return (type.Is<StringType>() || IsBytes(type)) && value.is_string();
}

std::string UuidText(std::string_view bytes) {
  std::string text = ToHex(bytes);
  for (const size_t dash : {8, 13, 18, 23}) text.insert(std::min(dash, text.size()), "-");
  return text;
}

// A logical value that the model cannot spell stays in Avro's encoding, inside a list.
Json Verbatim(const Json& value) { return Json::Array({value}); }

std::optional<Json> ReadScalar(const Type& type, const Json& value) {
  const Type& plain = type.carrier ? *type.carrier : type;
  if (type.carrier && (type.Is<MapType>() || type.Is<VariantType>())) {
    if (!ReadDefault({.type = type.carrier}, value)) return std::nullopt;
    return value.is_array() && value.items().empty() ? Json::Object() : Verbatim(value);
  }
  if (!FitsPlain(plain, value)) return std::nullopt;
  if (IsTemporal(type)) {
    const auto text = TemporalText(type, *value.AsInt());
    return text ? Json(*text) : Verbatim(value);
  }
  if (!IsBytes(plain)) return value;
  const std::optional<std::string> bytes = TextToBytes(value.text());
  if (!bytes) return std::nullopt;
  if (const auto* decimal = type.As<DecimalType>()) {
    const auto text = decimal->precision ? DecimalText(*bytes, decimal->scale) : std::nullopt;
    return text ? Json(*text) : Verbatim(value);
  }
  return type.Is<UuidType>() ? UuidText(*bytes) : ToHex(*bytes);
}

template <bool kIcebergProfile>
std::optional<Json> WriteScalar(const Type& type, const Json& value) {
  if (type.carrier && value.items().size() == 1) return value.items()[0];
  const auto* fixed = type.carrier ? type.carrier->As<FixedType>() : nullptr;
  if (IsTemporal(type)) return TemporalCount(type, value.text());
  if (const auto* decimal = type.As<DecimalType>(); decimal != nullptr && decimal->precision) {
    std::optional<size_t> size;
    if (fixed != nullptr) size = fixed->size;
    if (kIcebergProfile && !size) size = DecimalSize(*decimal->precision);
    return DecimalBytes(value.text(), decimal->scale, size).transform(BytesToText);
  }
  if (type.Is<UuidType>() && value.is_string()) {
    if (!kIcebergProfile && fixed == nullptr) return value;
    std::string hex = value.text();
    std::erase(hex, '-');
    return FromHex(hex).transform(BytesToText);
  }
  if ((IsBytes(type) || type.Is<IntervalType>()) && value.is_string()) {
    return FromHex(value.text()).transform(BytesToText);
  }
  return FitsPlain(type, value) ? std::optional(value) : std::nullopt;
}

}  // namespace

std::optional<Json> ReadDefault(const Field& field, const Json& value) {
  return Respell(field, value, ReadScalar);
}

std::optional<Json> WriteDefault(const Field& field, const Json& value,
                                 const WriteOptions& options) {
  const auto* map = field.type->As<MapType>();
  if (map != nullptr && value.is_object() &&
      (field.type->carrier || !map->key.type->Is<StringType>())) {
    return value.members().empty() ? std::optional(Json::Array()) : std::nullopt;
  }
  return Respell(field, value, options.iceberg_profile ? WriteScalar<true> : WriteScalar<false>);
}

}  // namespace weir::avro
