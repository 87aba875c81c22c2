#include "schema/spelling.h"

#include <array>

namespace weir {
namespace {

// In the order of Shape.
constexpr std::array<std::string_view, std::variant_size_v<Shape>> kShapeNames = {
    "null",   "boolean", "int",  "float", "decimal",   "string",   "binary",
    "fixed",  "uuid",    "date", "time",  "timestamp", "interval", "enum",
    "struct", "list",    "map",  "union", "ref",       "variant",  "geometry"};

std::string Detail(const Type& type, const Constraints& constraints) {
  const auto unless_micros = [](TimeUnit unit) {
    return std::string(unit == TimeUnit::kMicros ? "" : UnitName(unit));
  };
  if (const auto* time = type.As<TimeType>()) return unless_micros(time->unit);
  if (const auto* timestamp = type.As<TimestampType>()) return unless_micros(timestamp->unit);
  if (const auto* interval = type.As<IntervalType>()) return interval->range;
  if (const auto* geometry = type.As<GeometryType>()) {
    if (!geometry->is_geography) return geometry->parameters;
    return geometry->parameters.empty() ? "geography" : "geography, " + geometry->parameters;
  }
  return constraints.max_length ? std::to_string(*constraints.max_length) : "";
}

}  // namespace

std::string TypeName(const Type& type) {
  if (const auto* integer = type.As<IntegerType>()) {
    return (integer->is_signed ? "int" : "uint") + std::to_string(integer->bits);
  }
  if (const auto* real = type.As<FloatType>()) return "float" + std::to_string(real->bits);
  if (const auto* decimal = type.As<DecimalType>(); decimal != nullptr && decimal->precision) {
    return Format("decimal({},{})", *decimal->precision, decimal->scale);
  }
  if (const auto* fixed = type.As<FixedType>()) return Format("fixed({})", fixed->size);
  if (const auto* stamp = type.As<TimestampType>(); stamp != nullptr && stamp->is_instant) {
    return "timestamptz";
  }
  return std::string(kShapeNames[type.shape.index()]);
}

std::string DetailedTypeName(const Type& type, const Constraints& constraints) {
  const std::string detail = Detail(type, constraints);
  return detail.empty() ? TypeName(type) : Format("{}({})", TypeName(type), detail);
}

std::string_view UnitName(TimeUnit unit) {
  constexpr std::array<std::string_view, 3> kNames = {"millis", "micros", "nanos"};
  return kNames[static_cast<size_t>(unit)];
}

std::string_view ShortName(std::string_view full_name) {
  return full_name.substr(full_name.rfind('.') + 1);
}

std::string BranchName(const Type& branch) {
  if (const auto* ref = branch.As<RefType>()) return std::string(ShortName(ref->name));
  if (!branch.name.empty()) return std::string(ShortName(branch.name));
  const std::string name = TypeName(branch);
  return name.substr(0, name.find('('));
}

std::string FieldPath(std::string_view parent, std::string_view name) {
  std::string path(parent);
  if (!path.empty()) path += '.';
  if (!name.empty() && name.find_first_of(".[{`") == std::string_view::npos) {
    return path.append(name);
  }
  path += '`';
  for (char c : name) path.append(c == '`' ? 2 : 1, c);
  return path + '`';
}

std::string ElementPath(std::string_view list) { return std::string(list) + "[]"; }
std::string ValuePath(std::string_view map) { return std::string(map) + "{}"; }
std::string KeyPath(std::string_view map) { return std::string(map) + "{key}"; }

}  // namespace weir
