#include "formats/protobuf/well_known.h"

namespace weir::protobuf {

const std::map<std::string_view, TypePtr>& Scalars() {
  static const std::map<std::string_view, TypePtr> kTypes = {
      {"bool", MakeType(BooleanType{})},
      {"int32", MakeType(IntegerType{32})},
      {"sint32", MakeType(IntegerType{32})},
      {"sfixed32", MakeType(IntegerType{32})},
      {"int64", MakeType(IntegerType{64})},
      {"sint64", MakeType(IntegerType{64})},
      {"sfixed64", MakeType(IntegerType{64})},
      {"uint32", MakeType(IntegerType{32, false})},
      {"fixed32", MakeType(IntegerType{32, false})},
      {"uint64", MakeType(IntegerType{64, false})},
      {"fixed64", MakeType(IntegerType{64, false})},
      {"float", MakeType(FloatType{32})},
      {"double", MakeType(FloatType{64})},
      {"string", MakeType(StringType{})},
      {"bytes", MakeType(BinaryType{})}};
  return kTypes;
}

const WellKnown* FindWellKnown(std::string_view name) {
  constexpr std::string_view kStruct = "google/protobuf/struct.proto";
  const auto wrapper = [](std::string_view scalar) {
    return WellKnown{"google/protobuf/wrappers.proto", Scalars().at(scalar)};
  };
  static const std::map<std::string_view, WellKnown> kTypes = {
      {"google.protobuf.Timestamp",
       {"google/protobuf/timestamp.proto", MakeType(TimestampType{TimeUnit::kNanos})}},
      {"google.protobuf.Duration",
       {"google/protobuf/duration.proto", MakeType(IntervalType{"day to second"})}},
      {"google.protobuf.Value", {kStruct, MakeType(VariantType{})}},
      {"google.protobuf.Struct", {kStruct, MakeType(VariantType{})}},
      {"google.protobuf.ListValue", {kStruct, MakeType(VariantType{})}},
      {"google.protobuf.NullValue", {kStruct}},
      {"google.protobuf.Any", {"google/protobuf/any.proto"}},
      {"google.protobuf.Empty", {"google/protobuf/empty.proto"}},
      {"google.protobuf.FieldMask", {"google/protobuf/field_mask.proto"}},
      {"google.protobuf.BoolValue", wrapper("bool")},
      {"google.protobuf.Int32Value", wrapper("int32")},
      {"google.protobuf.Int64Value", wrapper("int64")},
      {"google.protobuf.UInt32Value", wrapper("uint32")},
      {"google.protobuf.UInt64Value", wrapper("uint64")},
      {"google.protobuf.FloatValue", wrapper("float")},
      {"google.protobuf.DoubleValue", wrapper("double")},
      {"google.protobuf.StringValue", wrapper("string")},
      {"google.protobuf.BytesValue", wrapper("bytes")},
      {"google.type.Date", {"", MakeType(DateType{})}},
      {"google.type.TimeOfDay", {"", MakeType(TimeType{TimeUnit::kNanos})}},
      {"google.type.Decimal", {"", MakeType(DecimalType{})}},
      {"confluent.type.Decimal", {"", MakeType(DecimalType{})}}};
  const auto found = kTypes.find(name);
  return found == kTypes.end() ? nullptr : &found->second;
}

std::optional<std::string_view> BundledFile(std::string_view path) {
  static const std::map<std::string_view, std::string_view> kFiles = {
      {"google/type/date.proto",
       "package google.type; message Date { int32 year = 1; int32 month = 2; int32 day = 3; }"},
      {"google/type/timeofday.proto",
       "package google.type; message TimeOfDay {"
       " int32 hours = 1; int32 minutes = 2; int32 seconds = 3; int32 nanos = 4; }"},
      {"google/type/decimal.proto", "package google.type; message Decimal { string value = 1; }"},
      {"confluent/type/decimal.proto",
       "package confluent.type;"
       " message Decimal { bytes value = 1; uint32 precision = 2; int32 scale = 3; }"},
      {"confluent/meta.proto", "package confluent;"}};  // it only declares options
  const auto found = kFiles.find(path);
  return found == kFiles.end() ? std::nullopt : std::optional(found->second);
}

bool IsBuiltIn(std::string_view path) {
  return path.starts_with("google/protobuf/") || BundledFile(path).has_value();
}

}  // namespace weir::protobuf
