#include "formats/avro/logical_types.h"

#include <array>
#include <cmath>
#include <utility>

#include "formats/common/reading.h"
#include "schema/spelling.h"

namespace weir::avro {
namespace {

using enum TimeUnit;

struct LogicalType {
  std::string_view name;
  Shape carrier;
  Shape meaning;
};

// Writing takes the first row that has the meaning.
const std::vector<LogicalType>& SimpleLogicalTypes() {
  static const std::vector<LogicalType> kTypes = {
      {"uuid", StringType{}, UuidType{}},
      {"uuid", FixedType{16}, UuidType{}},
      {"big-decimal", BinaryType{}, DecimalType{}},
      {"date", IntegerType{32}, DateType{}},
      {"time-millis", IntegerType{32}, TimeType{kMillis}},
      {"time-micros", IntegerType{64}, TimeType{kMicros}},
      {"timestamp-millis", IntegerType{64}, TimestampType{kMillis, true}},
      {"timestamp-micros", IntegerType{64}, TimestampType{kMicros, true}},
      {"timestamp-nanos", IntegerType{64}, TimestampType{kNanos, true}},
      {"local-timestamp-millis", IntegerType{64}, TimestampType{kMillis, false}},
      {"local-timestamp-micros", IntegerType{64}, TimestampType{kMicros, false}},
      {"local-timestamp-nanos", IntegerType{64}, TimestampType{kNanos, false}},
      {"duration", FixedType{12}, IntervalType{}}};
  return kTypes;
}

bool HasShape(const Type& type, const Shape& shape) {
  return type.shape.index() == shape.index() &&
         DetailedTypeName(type) == DetailedTypeName({.shape = shape});
}

std::optional<Shape> DecimalMeaning(const Type& plain) {
  const Json& given_scale = plain.attributes["scale"];
  const int64_t precision = plain.attributes["precision"].AsInt().value_or(0);
  const int64_t scale = given_scale.is_null() ? 0 : given_scale.AsInt().value_or(-1);
  if (precision < 1 || !std::in_range<int>(precision) || scale < 0 || scale > precision) {
    return std::nullopt;
  }
  const DecimalType decimal{static_cast<int>(precision), static_cast<int>(scale)};
  const auto* fixed = plain.As<FixedType>();
  if (fixed != nullptr ? fixed->size < DecimalSize(*decimal.precision) : !plain.Is<BinaryType>()) {
    return std::nullopt;
  }
  return decimal;
}

const std::vector<Field>* PairNamed(const Type& type, std::string_view first,
                                    std::string_view second) {
  const auto* record = type.As<StructType>();
  const bool is_pair = record != nullptr && record->fields.size() == 2 &&
                       record->fields[0].name == first && record->fields[1].name == second;
  return is_pair ? &record->fields : nullptr;
}

// Iceberg's spelling of a map whose keys are not strings.
std::optional<Shape> MapMeaning(const Type& plain) {
  const auto* list = plain.As<ListType>();
  if (list == nullptr || list->element.nullable) return std::nullopt;
  const std::vector<Field>* entry = PairNamed(*list->element.type, "key", "value");
  if (entry == nullptr) return std::nullopt;
  MapType map{(*entry)[0], (*entry)[1]};
  for (Field* part : {&map.key, &map.value}) {
    part->name.clear();
    part->default_value.reset();
  }
  return map;
}

std::optional<Shape> Meaning(const Type& plain, std::string_view name) {
  if (name == "decimal") return DecimalMeaning(plain);
  if (name == "map") return MapMeaning(plain);
  if (name == "variant" && PairNamed(plain, "metadata", "value") != nullptr) return VariantType{};
  for (const LogicalType& known : SimpleLogicalTypes()) {
    if (known.name != name || !HasShape(plain, known.carrier)) continue;
    Shape meaning = known.meaning;
    if (auto* stamp = std::get_if<TimestampType>(&meaning)) {
      stamp->is_instant = stamp->is_instant && plain.attributes["adjust-to-utc"].text() != "false";
    }
    return meaning;
  }
  return std::nullopt;
}

Type Logical(Shape carrier, std::string_view name) {
  return {.shape = std::move(carrier), .attributes = Json::Object({{"logicalType", name}})};
}

Type DecimalCarrier(const DecimalType& decimal, bool as_fixed) {
  Type carrier = Logical(
      as_fixed ? Shape(FixedType{DecimalSize(*decimal.precision)}) : BinaryType{}, "decimal");
  carrier.attributes.Add("precision", *decimal.precision);
  carrier.attributes.Add("scale", decimal.scale);
  return carrier;
}

}  // namespace

std::optional<Shape> StandIn(const Type& type) {
  if (type.Is<GeometryType>()) return BinaryType{};
  if (const auto* integer = type.As<IntegerType>();
      integer != nullptr && (!integer->is_signed || integer->bits < 32)) {
    return WidenInteger(*integer);
  }
  if (const auto* real = type.As<FloatType>(); real != nullptr && real->bits < 32) {
    return FloatType{32};
  }
  if (const auto* decimal = type.As<DecimalType>();
      decimal != nullptr && decimal->precision &&
      (*decimal->precision < 1 || decimal->scale < 0 || decimal->scale > *decimal->precision)) {
    return DecimalType{};
  }
  if (HasShape(type, TimeType{kNanos})) return TimeType{};
  if (type.Is<IntervalType>() && !HasShape(type, IntervalType{})) return IntervalType{};
  return std::nullopt;
}

TypePtr ApplyLogicalType(TypePtr plain, const std::string& path, std::vector<Finding>& warnings) {
  const Json* name = plain->attributes.Find("logicalType");
  if (name == nullptr) return plain;
  std::optional<Shape> meaning = Meaning(*plain, name->text());
  if (!meaning) {
    warnings.push_back({"logical_type_ignored", path,
                        Format("the logicalType {} is unknown or not valid here; read as {}",
                               ToJson(*name), TypeName(*plain))});
    return plain;
  }
  Json others = name->text() == "decimal"
                    ? MembersExcept(plain->attributes, {"logicalType", "precision", "scale"})
                    : MembersExcept(plain->attributes, {"logicalType", "adjust-to-utc"});
  return MakeType(
      Type{*std::move(meaning), plain->name, plain->aliases, plain->doc, plain, std::move(others)});
}

std::optional<Type> ChooseCarrier(const Type& scalar, const WriteOptions& options,
                                  const std::string& path, Losses& losses) {
  if (const std::optional<Shape> shape = StandIn(scalar)) {
    const Type stand_in{.shape = *shape};
    losses.Replaced(path, scalar, stand_in);
    return ChooseCarrier(stand_in, options, path, losses).value_or(stand_in);
  }
  if (const auto* decimal = scalar.As<DecimalType>(); decimal != nullptr && decimal->precision) {
    return DecimalCarrier(*decimal, options.iceberg_profile);
  }
  if (scalar.Is<UuidType>() && options.iceberg_profile) return Logical(FixedType{16}, "uuid");
  if (const auto* stamp = scalar.As<TimestampType>()) {
    // A type mapping asks for local-timestamp by giving the carrier.
    if (scalar.carrier && scalar.carrier->attributes.Find("logicalType") != nullptr) {
      return *scalar.carrier;
    }
    Type carrier = Logical(IntegerType{64}, Format("timestamp-{}", UnitName(stamp->unit)));
    carrier.attributes.Add("adjust-to-utc", stamp->is_instant);
    return carrier;
  }
  if (scalar.Is<VariantType>()) {
    const TypePtr bytes = MakeType(BinaryType{});
    return Logical(StructType{{{"metadata", bytes}, {"value", bytes}}}, "variant");
  }
  for (const LogicalType& known : SimpleLogicalTypes()) {
    if (HasShape(scalar, known.meaning)) return Logical(known.carrier, known.name);
  }
  return std::nullopt;
}

int64_t DecimalSize(int precision) {
  return static_cast<int64_t>(std::ceil((precision * std::log2(10.0) + 1) / 8));
}

}  // namespace weir::avro
