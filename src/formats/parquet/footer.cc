#include "formats/parquet/footer.h"

#include "formats/parquet/thrift.h"

namespace weir::parquet {
namespace {

using thrift::Member;
using enum thrift::Wire;

constexpr size_t kLengthSize = 4;

// clang-format off
constexpr std::string_view kPhysicalTypes[] = {
    "BOOLEAN", "INT32", "INT64", "INT96", "FLOAT", "DOUBLE", "BYTE_ARRAY", "FIXED_LEN_BYTE_ARRAY"};
constexpr std::string_view kRepetitions[] = {"REQUIRED", "OPTIONAL", "REPEATED"};
constexpr std::string_view kConvertedTypes[] = {
    "UTF8", "MAP", "MAP_KEY_VALUE", "LIST", "ENUM", "DECIMAL", "DATE", "TIME_MILLIS", "TIME_MICROS",
    "TIMESTAMP_MILLIS", "TIMESTAMP_MICROS", "UINT_8", "UINT_16", "UINT_32", "UINT_64", "INT_8",
    "INT_16", "INT_32", "INT_64", "JSON", "BSON", "INTERVAL"};

constexpr Member kUnit[] = {{1, "MILLIS", kStruct}, {2, "MICROS", kStruct}, {3, "NANOS", kStruct}};
constexpr Member kTime[] = {{1, "isAdjustedToUTC", kBool}, {2, "unit", kStruct, kUnit}};
constexpr Member kDecimal[] = {{1, "scale", kI32}, {2, "precision", kI32}};
constexpr Member kInteger[] = {{1, "bitWidth", kByte}, {2, "isSigned", kBool}};
constexpr Member kVariant[] = {{1, "specification_version", kByte}};
constexpr Member kGeometry[] = {{1, "crs", kBinary}};
constexpr Member kGeography[] = {{1, "crs", kBinary}, {2, "algorithm", kI32, {}, kEdgeAlgorithms}};
constexpr Member kLogicalType[] = {
    {1, "STRING", kStruct}, {2, "MAP", kStruct}, {3, "LIST", kStruct}, {4, "ENUM", kStruct},
    {5, "DECIMAL", kStruct, kDecimal}, {6, "DATE", kStruct}, {7, "TIME", kStruct, kTime},
    {8, "TIMESTAMP", kStruct, kTime}, {10, "INTEGER", kStruct, kInteger}, {11, "UNKNOWN", kStruct},
    {12, "JSON", kStruct}, {13, "BSON", kStruct}, {14, "UUID", kStruct}, {15, "FLOAT16", kStruct},
    {16, "VARIANT", kStruct, kVariant}, {17, "GEOMETRY", kStruct, kGeometry},
    {18, "GEOGRAPHY", kStruct, kGeography}};
constexpr Member kSchemaElement[] = {
    {1, "type", kI32, {}, kPhysicalTypes}, {2, "type_length", kI32},
    {3, "repetition_type", kI32, {}, kRepetitions}, {4, "name", kBinary}, {5, "num_children", kI32},
    {6, "converted_type", kI32, {}, kConvertedTypes}, {7, "scale", kI32}, {8, "precision", kI32},
    {9, "field_id", kI32}, {10, "logicalType", kStruct, kLogicalType}};
constexpr Member kKeyValue[] = {{1, "key", kBinary}, {2, "value", kBinary}};

// Row groups are most of a large footer, and are skipped without being stored.
constexpr Member kReadMetaData[] = {
    {2, "schema", kList, kSchemaElement}, {5, "key_value_metadata", kList, kKeyValue}};
constexpr Member kWrittenMetaData[] = {
    {1, "version", kI32}, kReadMetaData[0], {3, "num_rows", kI64}, {4, "row_groups", kList},
    kReadMetaData[1], {6, "created_by", kBinary}};
// clang-format on

}  // namespace

Result<Json> ReadFooter(std::string_view file) {
  if (file.ends_with(kEncryptedMagic)) {
    return Fail(ErrorKind::kUnsupported,
                "its Parquet footer is encrypted, so the schema cannot be read without the key");
  }
  if (file.empty()) return Invalid("the file is empty");
  if (!file.ends_with(kMagic) || file.size() < 2 * kMagic.size() + kLengthSize) {
    const bool began = file.starts_with(kMagic) || file.starts_with(kEncryptedMagic);
    return Invalid(
        "it does not end in a Parquet footer: {}",
        began ? "the file was cut short, or is still being written" : "it is not a Parquet file");
  }
  const size_t end = file.size() - kMagic.size() - kLengthSize;
  size_t length = 0;
  for (size_t i = kLengthSize; i-- > 0;) length = length << 8 | static_cast<uint8_t>(file[end + i]);
  if (length > end - kMagic.size()) {
    return Invalid("the Parquet footer is said to have {} bytes, more than the file has", length);
  }
  return In("the Parquet footer", thrift::Decode(file.substr(end - length, length), kReadMetaData));
}

std::string WriteEmptyFile(Json schema, Json metadata) {
  Json file = Json::Object(
      {{"version", 1}, {"num_rows", 0}, {"row_groups", Json::Array()}, {"created_by", "weir"}});
  file.Add("schema", std::move(schema));
  if (!metadata.items().empty()) file.Add("key_value_metadata", std::move(metadata));
  const std::string footer = thrift::Encode(file, kWrittenMetaData);
  std::string bytes = std::string(kMagic) + footer;
  for (size_t i = 0; i < kLengthSize; ++i) bytes += static_cast<char>(footer.size() >> (8 * i));
  return bytes.append(kMagic);
}

}  // namespace weir::parquet
