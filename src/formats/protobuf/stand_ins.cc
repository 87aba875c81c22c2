#include "formats/protobuf/stand_ins.h"

#include "formats/common/writing.h"
#include "formats/protobuf/well_known.h"
#include "schema/spelling.h"
#include "schema/walk.h"

namespace weir::protobuf {

std::string ScalarName(const Type& scalar, std::string_view source_type) {
  const std::string_view given = source_type.substr(source_type.rfind(' ') + 1);
  if (const TypePtr meaning = MeaningOf(given);
      meaning && DetailedTypeName(*meaning) == DetailedTypeName(scalar)) {
    return std::string(given);
  }
  if (const auto* integer = scalar.As<IntegerType>()) {
    return Format("{}int{}", integer->is_signed ? "" : "u", integer->bits > 32 ? 64 : 32);
  }
  if (const auto* real = scalar.As<FloatType>()) return real->bits > 32 ? "double" : "float";
  if (scalar.Is<BooleanType>()) return "bool";
  if (scalar.Is<TimestampType>()) return "google.protobuf.Timestamp";
  if (scalar.Is<VariantType>() || scalar.Is<NullType>()) return "google.protobuf.Value";
  // A Duration has no months.
  if (const auto* interval = scalar.As<IntervalType>();
      interval != nullptr && !interval->range.empty() && !interval->range.contains("year") &&
      !interval->range.contains("month")) {
    return "google.protobuf.Duration";
  }
  const bool is_bytes = scalar.Is<BinaryType>() || scalar.Is<FixedType>();
  return is_bytes || scalar.Is<GeometryType>() ? "bytes" : "string";
}

TypePtr MeaningOf(std::string_view name) {
  if (const auto found = Scalars().find(name); found != Scalars().end()) return found->second;
  const WellKnown* known = FindWellKnown(name);
  return known != nullptr && !known->file.empty() ? known->meaning : nullptr;
}

bool IsMapKey(const Type& type) {
  return type.Is<IntegerType>() || type.Is<BooleanType>() ||
         (!IsContainer(type) && !type.Is<UnionType>() && !type.Is<EnumType>() &&
          ScalarName(type, "") == "string");
}

Type Wrapper(const TypePtr& type) {
  const bool is_many = type->Is<ListType>() || type->Is<MapType>();
  return {.shape = StructType{{{.name = is_many ? "values" : "value", .type = type}}}};
}

Type Choice(const UnionType& choice) {
  StructType message;
  UniqueNames names;
  for (const TypePtr& branch : choice.branches) {
    const bool is_plain = branch->name.empty() && !IsContainer(*branch);
    const std::string name = names.Claim(BranchName(*branch) + (is_plain ? "_value" : ""));
    message.fields.push_back({.name = name, .type = branch, .nullable = true});
  }
  return {.shape = std::move(message)};
}

Type Entry(const MapType& map) {
  StructType message{{map.key, map.value}};
  message.fields[0].name = "key";
  message.fields[1].name = "value";
  return {.shape = std::move(message)};
}

}  // namespace weir::protobuf
