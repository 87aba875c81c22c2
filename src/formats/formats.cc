#include "formats/formats.h"

#include <algorithm>
#include <array>
#include <filesystem>

#include "base/limits.h"
#include "base/text.h"
#include "formats/avro/avro.h"
#include "formats/common/normalize.h"
#include "formats/detect.h"
#include "formats/iceberg/iceberg.h"
#include "formats/odcs/writer.h"
#include "formats/spark/reader.h"
#include "formats/spark/writer.h"

namespace weir {
namespace {

struct Codec {
  std::string_view name;
  Result<Reading> (*read)(const Json&);  // null, like `normalize`, if it is only written
  Json (*normalize)(const Json&);
  Result<Conversion> (*write)(const Schema&, const WriteOptions&);
};

// In the order of SchemaFormat.
constexpr std::array<Codec, 4> kCodecs = {{
    {"avro", avro::Read, avro::Normalize, avro::Write},
    {"iceberg", iceberg::Read, NormalizeTableSchema,
     [](const Schema& schema, const WriteOptions&) { return iceberg::Write(schema); }},
    {"spark", spark::Read, NormalizeTableSchema,
     [](const Schema& schema, const WriteOptions&) { return spark::Write(schema); }},
    {"odcs", nullptr, nullptr, odcs::Write},
}};

const Codec& CodecOf(SchemaFormat format) { return kCodecs[static_cast<size_t>(format)]; }

// "orders" for "a/orders.spark.json", and for a commit in "orders/_delta_log".
std::string NameFromFile(const std::filesystem::path& file) {
  const bool in_log = file.parent_path().filename() == "_delta_log";
  const std::string name = (in_log ? file.parent_path().parent_path() : file).filename().string();
  const std::string stem = name.substr(0, name.find('.'));
  return stem.empty() || !IsUtf8(stem) ? "schema" : stem;
}

}  // namespace

std::string_view FormatName(SchemaFormat format) { return CodecOf(format).name; }

std::optional<SchemaFormat> ParseFormatName(std::string_view name) {
  if (EqualsIgnoringCase(name, "delta")) return SchemaFormat::kSpark;
  const auto* const found = std::ranges::find(kCodecs, ToLower(name), &Codec::name);
  if (found == kCodecs.end()) return std::nullopt;
  return static_cast<SchemaFormat>(found - kCodecs.begin());
}

Result<Document> ReadSchema(std::string_view bytes, const ReadOptions& options) {
  if (bytes.size() > kMaxSchemaBytes) {
    return Fail(ErrorKind::kLimit, "larger than the limit of {} MiB", kMaxSchemaBytes >> 20);
  }
  WEIR_RETURN_IF_ERROR(RefuseUnreadKinds(bytes, options));
  WEIR_ASSIGN_OR_RETURN(std::string text, DecodeText(bytes));
  WEIR_ASSIGN_OR_RETURN(const Json json, ParseDocument(text));
  WEIR_ASSIGN_OR_RETURN(const SchemaFormat format, DetectFormat(json, options));
  WEIR_ASSIGN_OR_RETURN(Reading reading, CodecOf(format).read(json));
  if (reading.schema.name.empty()) reading.schema.name = NameFromFile(options.file_name);
  return Document{std::move(reading), format, std::move(text)};
}

std::string NormalizedText(const Document& document) {
  return ToJson(CodecOf(document.format).normalize(document.source));
}

Result<Conversion> WriteSchema(const Schema& schema, SchemaFormat format,
                               const WriteOptions& options) {
  WEIR_ASSIGN_OR_RETURN(Conversion conversion, CodecOf(format).write(schema, options));
  if (CodecOf(format).read != nullptr) {
    WEIR_RETURN_IF_ERROR(In(Format("it would not be valid as {}", FormatName(format)),
                            ReadSchema(conversion.text, {.format = format})));
  }
  return conversion;
}

}  // namespace weir
