#include "formats/detect.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "base/text.h"
#include "formats/spark/reader.h"

namespace weir {
namespace {

struct Sign {
  std::string_view mark;
  std::string_view kind;
};

constexpr auto kUnreadMagic = std::to_array<Sign>({{"Obj\x01", "an Avro container file"},
                                                   {"\xc3\x01", "an Avro message"},
                                                   {"PAR1", "Parquet"},
                                                   {"\x1f\x8b", "a gzip file"}});
constexpr auto kUnreadSuffixes = std::to_array<Sign>({{".avdl", "Avro IDL"},
                                                      {".avpr", "an Avro protocol"},
                                                      {".proto", "Protobuf"},
                                                      {".sql", "SQL"},
                                                      {".graphql", "GraphQL"},
                                                      {".odcs.yaml", "ODCS as a schema"},
                                                      {".yaml", "YAML as a schema"},
                                                      {".yml", "YAML as a schema"}});

std::unexpected<Error> NotYet(std::string_view kind) {
  return Fail(ErrorKind::kUnsupported,
              "reading {} is not supported yet; Weir reads Avro, Iceberg and Spark schemas in JSON",
              kind);
}

bool HasAny(const Json& object, std::initializer_list<std::string_view> keys) {
  return std::ranges::any_of(keys,
                             [&](std::string_view key) { return object.Find(key) != nullptr; });
}

// Both call their root "struct".
SchemaFormat IcebergOrSpark(const Json& root) {
  if (HasAny(root, {"schema-id", "identifier-field-ids"})) return SchemaFormat::kIceberg;
  for (const Json& field : root["fields"].items()) {
    if (HasAny(field, {"nullable", "metadata"})) return SchemaFormat::kSpark;
    if (HasAny(field, {"id", "required"})) return SchemaFormat::kIceberg;
  }
  return SchemaFormat::kSpark;
}

Result<Json> ParseLines(std::string_view text) {
  Json actions = Json::Array();
  int number = 0;
  for (const auto part : std::views::split(text, '\n')) {
    ++number;
    const std::string_view line = Trim(std::string_view(part));
    if (line.empty()) continue;
    Result<Json> action = ParseJson(line);
    // Parsed once more beneath blank lines, so that the error has the line's true number.
    if (!action || action->Find("metaData") != nullptr) {
      action = ParseJson(std::string(number - 1, '\n').append(line));
    }
    WEIR_ASSIGN_OR_RETURN(Json parsed, std::move(action));
    actions.Push(std::move(parsed));
  }
  return actions;
}

}  // namespace

Status RefuseUnreadKinds(std::string_view bytes, const ReadOptions& options) {
  for (const auto& [magic, kind] : kUnreadMagic) {
    if (bytes.starts_with(magic)) return NotYet(kind);
  }
  if (options.format == SchemaFormat::kOdcs) return NotYet("ODCS as a schema");
  if (options.format && *options.format != SchemaFormat::kAvro) return {};
  const std::string name = ToLower(options.file_name);
  for (const auto& [suffix, kind] : kUnreadSuffixes) {
    if (name.ends_with(suffix) && (!options.format || suffix == ".avdl")) return NotYet(kind);
  }
  return {};
}

Result<Json> ParseDocument(std::string_view text) {
  const std::string_view content = Trim(text);
  if (content.empty()) return Invalid("the file is empty");
  // Avro's Java library allows comments, and its users write them.
  Result<Json> whole = ParseJson(text, {.allow_comments = true});
  if (whole) return whole;
  const Result<Json> first = ParseJson(content.substr(0, content.find('\n')));
  return first && spark::IsDeltaAction(*first) ? ParseLines(text) : whole;
}

Result<SchemaFormat> DetectFormat(const Json& document, const ReadOptions& options) {
  if (document["protocol"].is_string()) return NotYet("an Avro protocol");
  if (options.format) return *options.format;
  const std::string& type = document["type"].text();
  if (type == "struct") return IcebergOrSpark(document);
  if (ToLower(options.file_name).ends_with(".avsc") || document.is_string())
    return SchemaFormat::kAvro;
  if (document.is_array()) {
    const bool is_commit = !document.items().empty() && spark::IsDeltaAction(document.items()[0]);
    return is_commit ? SchemaFormat::kSpark : SchemaFormat::kAvro;
  }
  if (HasAny(document, {"format-version"}) || HasAny(document["metadata"], {"format-version"})) {
    return SchemaFormat::kIceberg;
  }
  if (spark::IsDeltaAction(document) || document["columns"].is_array()) return SchemaFormat::kSpark;
  if (HasAny(document, {"openapi", "swagger"})) return NotYet("OpenAPI");
  if (HasAny(document, {"$schema", "$ref"}) || type == "object") return NotYet("JSON Schema");
  if (document["kind"].text() == "DataContract") return NotYet("ODCS as a schema");
  if (HasAny(document, {"type"})) return SchemaFormat::kAvro;
  return Invalid("not an Avro, Iceberg or Spark schema: it has no 'type'");
}

}  // namespace weir
