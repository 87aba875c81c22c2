#include "formats/avro/defaults.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "base/limits.h"
#include "base/text.h"
#include "formats/avro/fit.h"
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

// Another format's default, for the type that the writer makes of that format's.
class Encoder {
 public:
  Encoder(const Schema& schema, const WriteOptions& options) : schema_(schema), options_(options) {}

  std::optional<Json> OfField(const Field& field, const Json& value, size_t depth) {
    if (depth > kMaxNesting || --steps_ < 0) return std::nullopt;
    const Branches branches = BranchesOf(*field.type, schema_, options_);
    if (value.is_null()) {
      return field.nullable || branches.has_null ? std::optional(value) : std::nullopt;
    }
    // Avro's Java library takes "NaN" and "Infinity" only for a field that is a float and no more.
    const bool is_bare = depth == 0 && !field.nullable && branches.unions.empty();
    for (const Branch& branch : branches.list) {
      if (branch.type->Is<FloatType>() && !value.is_number() && !is_bare) continue;
      std::optional<Json> encoded = OfType(*branch.type, value, depth + 1);
      if (encoded) return branch.is_wrapped ? Json::Object({{"value", *encoded}}) : encoded;
    }
    return std::nullopt;
  }

 private:
  std::optional<Json> OfType(const Type& type, const Json& value, size_t depth) {
    if (const auto* list = type.As<ListType>()) return OfList(*list, value, depth);
    if (const auto* map = type.As<MapType>()) return OfMap(*map, value, depth);
    if (const auto* record = type.As<StructType>()) return OfStruct(*record, value, depth);
    if (value.is_array() || value.is_object()) return std::nullopt;
    if (const auto* symbols = type.As<EnumType>()) {
      const auto found = std::ranges::find(symbols->symbols, value.text());
      if (found == symbols->symbols.end()) return std::nullopt;
      return AllowedNames(symbols->symbols)[found - symbols->symbols.begin()];
    }
    if (type.Is<GeometryType>()) return std::nullopt;
    const Type written{.shape = StandIn(type).value_or(type.shape)};
    return options_.iceberg_profile ? WriteScalar<true>(written, value)
                                    : WriteScalar<false>(written, value);
  }

  std::optional<Json> OfList(const ListType& list, const Json& value, size_t depth) {
    if (!value.is_array()) return std::nullopt;
    Json result = Json::Array();
    for (const Json& item : value.items()) {
      std::optional<Json> element = OfField(list.element, item, depth);
      if (!element) return std::nullopt;
      result.Push(*std::move(element));
    }
    return result;
  }

  std::optional<Json> OfMap(const MapType& map, const Json& value, size_t depth) {
    if (!value.is_object()) return std::nullopt;
    if (!map.key.type->Is<StringType>()) {
      return value.members().empty() ? std::optional(Json::Array()) : std::nullopt;
    }
    Json result = Json::Object();
    for (const auto& [key, given] : value.members()) {
      std::optional<Json> entry = OfField(map.value, given, depth);
      if (!entry) return std::nullopt;
      result.Add(key, *std::move(entry));
    }
    return result;
  }

  // A member may be left out only if it has a default in Avro too.
  std::optional<Json> OfStruct(const StructType& record, const Json& value, size_t depth) {
    if (!value.is_object()) return std::nullopt;
    std::unordered_map<std::string_view, const Json*> given;
    for (const Json::Member& member : value.members()) given.emplace(member.key, &member.value);
    const std::vector<std::string> names = AllowedNames(record.fields);
    Json result = Json::Object();
    for (size_t i = 0; i < names.size(); ++i) {
      const Field& field = record.fields[i];
      const auto entry = given.extract(field.name);
      std::optional<Json> member =
          OfField(field, entry ? *entry.mapped() : field.default_value.value_or(Json()), depth);
      if (!member) return std::nullopt;
      if (entry || !field.default_value) result.Add(names[i], *std::move(member));
    }
    return given.empty() ? std::optional(std::move(result)) : std::nullopt;
  }

  const Schema& schema_;
  const WriteOptions& options_;
  int steps_ = 100'000;  // unions inside unions could otherwise take exponential time
};

}  // namespace

std::optional<Json> ReadDefault(const Field& field, const Json& value) {
  return Respell(field, value, ReadScalar);
}

std::optional<Json> WriteDefault(const Field& field, const Json& value, const Schema& schema,
                                 const WriteOptions& options) {
  if (schema.format != "avro") return Encoder(schema, options).OfField(field, value, 0);
  const auto* map = field.type->As<MapType>();
  if (map != nullptr && value.is_object() &&
      (field.type->carrier || !map->key.type->Is<StringType>())) {
    return value.members().empty() ? std::optional(Json::Array()) : std::nullopt;
  }
  return Respell(field, value, options.iceberg_profile ? WriteScalar<true> : WriteScalar<false>);
}

}  // namespace weir::avro
