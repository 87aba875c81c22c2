#include "formats/parquet/scalars.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.h"
#include "formats/common/table_fit.h"
#include "formats/parquet/footer.h"
#include "schema/spelling.h"

namespace weir::parquet {
namespace {

constexpr std::string_view kBytes = "BYTE_ARRAY";
constexpr std::string_view kFixed = "FIXED_LEN_BYTE_ARRAY";
constexpr std::string_view kDefaultSystem = "OGC:CRS84";
constexpr int kIntervalSize = 12;
constexpr int kMaxPrecision = 76;  // Parquet has no limit, but Arrow does

Annotation Plain(std::string name) { return {std::move(name), Json::Object()}; }

Annotation Integer(IntegerType integer) {
  return {"INTEGER", Json::Object({{"bitWidth", integer.bits}, {"isSigned", integer.is_signed}})};
}

Annotation Temporal(std::string name, TimeUnit unit, bool is_utc) {
  const Json named = Json::Object({{ToUpper(UnitName(unit)), Json::Object()}});
  return {std::move(name), Json::Object({{"isAdjustedToUTC", is_utc}, {"unit", named}})};
}

// What each converted type but DECIMAL stands for.
const std::vector<std::pair<std::string, Annotation>>& ConvertedTypes() {
  static const auto kTypes = [] {
    std::vector<std::pair<std::string, Annotation>> types = {{"UTF8", Plain("STRING")}};
    for (const char* name : {"MAP", "LIST", "ENUM", "DATE", "JSON", "BSON", "INTERVAL"}) {
      types.emplace_back(name, Plain(name));
    }
    types.emplace_back("MAP_KEY_VALUE", Plain("MAP"));  // which some writers put in MAP's place
    for (const int bits : {8, 16, 32, 64}) {
      types.emplace_back(Format("INT_{}", bits), Integer({bits, true}));
      types.emplace_back(Format("UINT_{}", bits), Integer({bits, false}));
    }
    for (const std::string name : {"TIME", "TIMESTAMP"}) {
      types.emplace_back(name + "_MILLIS", Temporal(name, TimeUnit::kMillis, true));
      types.emplace_back(name + "_MICROS", Temporal(name, TimeUnit::kMicros, true));
    }
    return types;
  }();
  return kTypes;
}

// The digits that so many bytes of two's complement always hold.
int64_t DigitsIn(int64_t bytes) {
  return static_cast<int64_t>(static_cast<double>(8 * bytes - 1) * std::log10(2.0));
}

std::optional<Shape> When(bool suits, Shape shape) {
  return suits ? std::optional(std::move(shape)) : std::nullopt;
}

// `size` is that of a FIXED_LEN_BYTE_ARRAY, and otherwise 0.
std::optional<Shape> ReadPhysical(std::string_view physical, int64_t size) {
  if (physical == "BOOLEAN") return BooleanType{};
  if (physical == "INT32") return IntegerType{32};
  if (physical == "INT64") return IntegerType{64};
  if (physical == "INT96") return TimestampType{TimeUnit::kNanos};
  if (physical == "FLOAT") return FloatType{32};
  if (physical == "DOUBLE") return FloatType{64};
  if (physical == kBytes) return BinaryType{};
  return When(size > 0, FixedType{size});
}

std::optional<Shape> ReadDecimal(std::string_view physical, int64_t size, const Json& details) {
  const auto precision = static_cast<int>(details["precision"].AsInt().value_or(0));
  const auto scale = static_cast<int>(details["scale"].AsInt().value_or(0));
  const int64_t bytes = physical == "INT32" ? 4 : (physical == "INT64" ? 8 : size);
  const bool has_room = physical == kBytes || precision <= DigitsIn(bytes);
  return When(has_room && precision > 0 && scale >= 0 && scale <= precision,
              DecimalType{precision, scale});
}

std::optional<Shape> ReadInteger(std::string_view physical, const Json& details) {
  const auto bits = static_cast<int>(details["bitWidth"].AsInt().value_or(0));
  const bool is_narrow = bits == 8 || bits == 16 || bits == 32;
  return When(is_narrow ? physical == "INT32" : bits == 64 && physical == "INT64",
              IntegerType{bits, details["isSigned"].AsBool().value_or(true)});
}

std::optional<Shape> ReadTemporal(std::string_view physical, const Annotation& annotation) {
  for (const TimeUnit unit : {TimeUnit::kMillis, TimeUnit::kMicros, TimeUnit::kNanos}) {
    if (annotation.details["unit"].Find(ToUpper(UnitName(unit))) == nullptr) continue;
    if (annotation.name == "TIME") {
      return When(physical == (unit == TimeUnit::kMillis ? "INT32" : "INT64"), TimeType{unit});
    }
    const bool is_instant = annotation.details["isAdjustedToUTC"].AsBool().value_or(true);
    return When(physical == "INT64", TimestampType{unit, is_instant});
  }
  return std::nullopt;
}

std::optional<Shape> ReadGeometry(const Annotation& annotation) {
  std::string system = annotation.details["crs"].text();
  const Json& edges = annotation.details["algorithm"];
  if (!IsUtf8(system) || edges.is_number()) return std::nullopt;
  if (edges.is_string() && (!system.empty() || edges.text() != kEdgeAlgorithms[0])) {
    system = Format("{}, {}", system.empty() ? kDefaultSystem : system, ToLower(edges.text()));
  }
  return GeometryType{annotation.name == "GEOGRAPHY", std::move(system)};
}

Annotation Geometry(const GeometryType& geometry) {
  Annotation annotation = Plain(geometry.is_geography ? "GEOGRAPHY" : "GEOMETRY");
  std::string_view system = geometry.parameters;
  if (const size_t comma = system.rfind(','); geometry.is_geography && comma != system.npos) {
    if (const std::string edges = ToUpper(Trim(system.substr(comma + 1)));
        std::ranges::contains(kEdgeAlgorithms, edges)) {
      annotation.details.Add("algorithm", edges);
      system = system.substr(0, comma);
    }
  }
  if (!system.empty()) annotation.details.Add("crs", system);
  return annotation;
}

std::optional<Shape> ReadShape(std::string_view physical, int64_t size,
                               const Annotation& annotation) {
  const std::string& name = annotation.name;
  if (name.empty()) return ReadPhysical(physical, size);
  if (name == "DECIMAL") return ReadDecimal(physical, size, annotation.details);
  if (name == "INTEGER") return ReadInteger(physical, annotation.details);
  if (name == "TIME" || name == "TIMESTAMP") return ReadTemporal(physical, annotation);
  if (name == "DATE") return When(physical == "INT32", DateType{});
  if (name == "UUID") return When(size == 16, UuidType{});
  if (name == "FLOAT16") return When(size == 2, FloatType{32});  // which holds each of its values
  if (name == "INTERVAL") return When(size == kIntervalSize, IntervalType{});
  if (name == "UNKNOWN") return NullType{};
  if (physical != kBytes) return std::nullopt;
  if (name == "GEOMETRY" || name == "GEOGRAPHY") return ReadGeometry(annotation);
  if (name == "BSON") return BinaryType{};
  // An ENUM does not list its symbols.
  return When(name == "STRING" || name == "ENUM" || name == "JSON", StringType{});
}

struct Storage {
  std::string_view physical;
  Annotation annotation;
  int64_t size = 0;
};

Storage DecimalStorage(const DecimalType& decimal) {
  const int precision = *decimal.precision;
  Annotation annotation{"DECIMAL",
                        Json::Object({{"scale", decimal.scale}, {"precision", precision}})};
  int64_t size = 1;
  while (DigitsIn(size) < precision) ++size;
  if (size <= 8) return {size <= 4 ? "INT32" : "INT64", std::move(annotation)};
  return {kFixed, std::move(annotation), size};
}

Storage StorageOf(const Type& type, std::string_view source) {
  if (const auto* integer = type.As<IntegerType>()) {
    const bool is_plain = integer->is_signed && integer->bits >= 32;
    return {integer->bits > 32 ? "INT64" : "INT32", is_plain ? Annotation() : Integer(*integer)};
  }
  if (const auto* real = type.As<FloatType>()) {
    if (real->bits > 32) return {"DOUBLE"};
    return source.ends_with("(FLOAT16)") ? Storage{kFixed, Plain("FLOAT16"), 2} : Storage{"FLOAT"};
  }
  if (const auto* time = type.As<TimeType>()) {
    return {time->unit == TimeUnit::kMillis ? "INT32" : "INT64",
            Temporal("TIME", time->unit, source.ends_with("UTC)"))};
  }
  if (const auto* stamp = type.As<TimestampType>()) {
    if (source == "INT96" && stamp->is_instant && stamp->unit == TimeUnit::kNanos) return {"INT96"};
    return {"INT64", Temporal("TIMESTAMP", stamp->unit, stamp->is_instant)};
  }
  if (const auto* decimal = type.As<DecimalType>()) return DecimalStorage(*decimal);
  if (const auto* fixed = type.As<FixedType>()) return {kFixed, {}, fixed->size};
  if (const auto* geometry = type.As<GeometryType>()) return {kBytes, Geometry(*geometry)};
  if (type.Is<NullType>()) return {"INT32", Plain("UNKNOWN")};
  if (type.Is<BooleanType>()) return {"BOOLEAN"};
  if (type.Is<DateType>()) return {"INT32", Plain("DATE")};
  if (type.Is<UuidType>()) return {kFixed, Plain("UUID"), 16};
  if (type.Is<IntervalType>()) return {kFixed, Plain("INTERVAL"), kIntervalSize};
  if (type.Is<BinaryType>()) return {kBytes, Plain(source.ends_with("(BSON)") ? "BSON" : "")};
  if (source.ends_with("(ENUM)")) return {kBytes, Plain("ENUM")};
  return {kBytes, Plain(source.ends_with("(JSON)") ? "JSON" : "STRING")};
}

}  // namespace

Annotation AnnotationOf(const Json& element) {
  if (const auto& logical = element["logicalType"].members(); !logical.empty()) {
    return {logical.front().key, logical.front().value};
  }
  const std::string& converted = element["converted_type"].text();
  if (converted == "DECIMAL") return {converted, element};  // which has the precision and scale
  for (const auto& [name, annotation] : ConvertedTypes()) {
    if (name == converted) return annotation;
  }
  return {};
}

void Annotate(const Annotation& annotation, Json& element) {
  const auto& [name, details] = annotation;
  if (name.empty()) return;
  if (name != "INTERVAL") element.Add("logicalType", Json::Object({{name, details}}));
  if (name == "DECIMAL") {
    element.Add("converted_type", name);
    for (const auto& [key, value] : details.members()) element.Add(key, value);
  }
  for (const auto& [converted, same] : ConvertedTypes()) {
    if (same.name == name && same.details == details) {
      return element.Add("converted_type", converted);
    }
  }
}

std::optional<Type> ReadScalar(const Json& element, const Annotation& annotation) {
  const std::string& physical = element["type"].text();
  const int64_t size = physical == kFixed ? element["type_length"].AsInt().value_or(0) : 0;
  std::optional<Shape> shape = ReadShape(physical, size, annotation);
  if (!shape) return std::nullopt;
  Type type{.shape = *std::move(shape)};
  if (annotation.name == "JSON" || annotation.name == "BSON") {
    type.attributes.Add("contentMediaType", "application/" + ToLower(annotation.name));
  }
  return type;
}

std::string SourceType(const Json& element, const Annotation& annotation) {
  const std::string& physical = element["type"].text();
  if (annotation.name.empty()) return physical;
  const bool is_utc = annotation.details["isAdjustedToUTC"].AsBool().value_or(false);
  return Format("{} ({}{})", physical, annotation.name, is_utc ? ", UTC" : "");
}

std::optional<Shape> StandIn(const Type& type) {
  if (type.Is<EnumType>()) return StringType{};
  if (const auto* decimal = type.As<DecimalType>()) return DecimalStandIn(*decimal, kMaxPrecision);
  if (const auto* interval = type.As<IntervalType>()) {
    return When(!interval->range.empty(), IntervalType{});
  }
  if (const auto* fixed = type.As<FixedType>()) {
    // Arrow counts a value's bits in 32.
    return When(fixed->size < 1 || fixed->size > INT32_MAX / 8, BinaryType{});
  }
  if (const auto* geometry = type.As<GeometryType>()) {
    Shape read = ReadGeometry(Geometry(*geometry)).value_or(BinaryType{});
    return When(DetailedTypeName({.shape = read}) != DetailedTypeName(type), read);
  }
  return std::nullopt;
}

void WriteScalar(const Type& type, std::string_view source_type, Json& element) {
  const Storage storage = StorageOf(type, source_type);
  element.Add("type", storage.physical);
  if (storage.size > 0) element.Add("type_length", storage.size);
  Annotate(storage.annotation, element);
}

}  // namespace weir::parquet
