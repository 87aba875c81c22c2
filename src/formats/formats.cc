#include "formats/formats.h"

#include <algorithm>
#include <filesystem>

#include "base/text.h"
#include "formats/all_codecs.h"
#include "formats/detect.h"

namespace weir {
namespace {

class NoImports : public Importer {
  Result<ImportedFile> ByPath(std::string_view path, std::string_view /*from*/) override {
    return ById(path);
  }
  Result<ImportedFile> ById(std::string_view id) override {
    return Fail(ErrorKind::kNotFound, "{} was not found", id);
  }
};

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
  const auto found = std::ranges::find(AllCodecs(), ToLower(name), &Codec::name);
  return found == AllCodecs().end() ? std::nullopt : std::optional(found->format);
}

bool IsFrom(const Schema& schema, SchemaFormat format) {
  return schema.format.starts_with(FormatName(format));
}

std::vector<std::string> FormatNames(bool written) {
  std::vector<std::string> names = {"delta"};
  for (const Codec& codec : AllCodecs()) {
    if (!written || codec.write != nullptr) names.emplace_back(codec.name);
  }
  std::ranges::sort(names);
  return names;
}

std::vector<std::string> SqlDialects() {
  return {"postgresql", "mysql", "snowflake", "bigquery", "redshift", "spark", "hive"};
}

Result<Document> ReadSchema(std::string_view bytes, const ReadOptions& options) {
  Input input(bytes, options.file_name);
  WEIR_ASSIGN_OR_RETURN(const SchemaFormat format,
                        options.format ? *options.format : DetectFormat(input));
  const Codec& codec = CodecOf(format);
  NoImports none;
  WEIR_ASSIGN_OR_RETURN(
      Reading reading,
      codec.read(input, {options.importer != nullptr ? *options.importer : none, options.dialect}));
  if (reading.schema.name.empty()) reading.schema.name = NameFromFile(options.file_name);
  const bool is_binary =
      std::ranges::any_of(codec.magic, [&](auto magic) { return bytes.starts_with(magic); });
  return Document{std::move(reading), format, is_binary ? "" : input.Text().value_or("")};
}

std::string NormalizedText(const Document& document) {
  const auto normalize = CodecOf(document.format).normalize;
  return normalize == nullptr ? ToJson(document.source) : ToJson(normalize(document.source));
}

bool WritesParts(SchemaFormat format) { return CodecOf(format).writes_parts; }

Result<Conversion> WriteSchema(const Schema& schema, SchemaFormat format,
                               const WriteOptions& options) {
  const Codec& codec = CodecOf(format);
  if (codec.write == nullptr) return Fail(ErrorKind::kUnsupported, "{} is only read", codec.name);
  WEIR_ASSIGN_OR_RETURN(Conversion conversion, codec.write(schema, options));
  const std::string dialect = options.dialect.empty() ? "postgresql" : options.dialect;
  WEIR_RETURN_IF_ERROR(In(Format("it would not be valid as {}", codec.name),
                          ReadSchema(conversion.text, {.format = format, .dialect = dialect})));
  return conversion;
}

}  // namespace weir
