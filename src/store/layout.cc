#include "store/layout.h"

#include <algorithm>
#include <ranges>

#include "base/text.h"
#include "store/reference.h"
#include "store/sha256.h"

namespace weir::store {
namespace {

constexpr size_t kMaxPlainNameBytes = 100;
constexpr size_t kMaxFileNameBytes = 255;  // of the common file systems
constexpr size_t kStemBytes = 80;
constexpr size_t kHashDigits = 12;

struct SchemaFileRow {
  std::string_view format;
  std::string_view name;
};

// Avro is last, because a table's version has a derived schema.avsc too; and a Spark table in Unity
// Catalog, a derived schema.iceberg.json.
constexpr auto kSchemaFiles = std::to_array<SchemaFileRow>({{"protobuf", "schema.proto"},
                                                            {"jsonschema", "schema.json"},
                                                            {"spark", "schema.spark.json"},
                                                            {"iceberg", "schema.iceberg.json"},
                                                            {"sql", "schema.sql"},
                                                            {"bigquery", "schema.bigquery.json"},
                                                            {"openapi", "schema.openapi.yaml"},
                                                            {"graphql", "schema.graphql"},
                                                            {"odcs", "schema.odcs.yaml"},
                                                            {"avro", "schema.avsc"}});

bool IsPlain(char c) {
  return (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '_' ||
         c == '.' || c == '-';
}

std::string PercentEncode(std::string_view name) {
  const bool like_version = name.size() > 1 && name.front() == 'v' &&
                            name.find_first_not_of("0123456789", 1) == std::string_view::npos;
  const bool escape_first = like_version || name.starts_with('.');
  std::string encoded;
  for (char c : name) {
    if (IsPlain(c) && !(escape_first && encoded.empty())) {
      encoded += c;
    } else {
      encoded += '%' + ToUpper(ToHex({&c, 1}));
    }
  }
  return encoded;
}

}  // namespace

std::string_view HomeContext(std::string_view platform) {
  return platform == kKafka ? kDefaultContext : platform;
}

bool HoldsTables(std::string_view platform) {
  return platform != kKafka && platform != kFiles && platform != kGlueSchemas;
}

std::vector<std::string> TableNameParts(std::string_view subject) {
  std::vector<std::string> parts;
  for (const auto part : std::views::split(subject, '.')) {
    parts.emplace_back(part.begin(), part.end());
  }
  if (parts.size() > 3 || std::ranges::contains(parts, "")) return {std::string(subject)};
  return parts;
}

std::vector<std::string> SubjectFolders(std::string_view platform, std::string_view context,
                                        std::string_view subject) {
  std::vector<std::string> folders = {std::string(platform)};
  if (platform == kKafka || context != platform) folders.emplace_back(context);
  if (platform == kKafka) {
    folders.emplace_back(subject);
  } else if (platform == kFiles) {
    for (const auto part : std::views::split(subject, '/')) {
      if (!part.empty()) folders.emplace_back(part.begin(), part.end());
    }
  } else {
    std::ranges::move(TableNameParts(subject), std::back_inserter(folders));
  }
  return folders;
}

std::string HashedSegment(std::string_view name, std::string_view identity) {
  std::string stem = PercentEncode(name).substr(0, kStemBytes);
  // Do not end inside an escape.
  stem.resize(std::min(stem.size(), stem.find('%', kStemBytes - 2)));
  // A name's own '~' is escaped, so no plain segment looks like this.
  return stem + '~' + Sha256(identity).substr(0, kHashDigits);
}

std::string EncodeSegment(std::string_view name, std::span<const std::string> siblings) {
  std::string plain = PercentEncode(name);
  std::string hashed = HashedSegment(name, name);
  if (name.size() > kMaxPlainNameBytes || plain.size() > kMaxFileNameBytes) return hashed;
  if (std::ranges::contains(siblings, plain)) return plain;
  const bool clashes = std::ranges::any_of(siblings, [&](const std::string& sibling) {
    return sibling == hashed || EqualsIgnoringCase(sibling, plain);
  });
  return clashes ? hashed : plain;
}

std::string VersionFolder(std::string_view subject_folder, int version) {
  return Format("{}/v{}", subject_folder, version);
}

std::optional<int> VersionOfFolder(std::string_view name) {
  return name.starts_with('v') ? ParsePositive(name.substr(1)) : std::nullopt;
}

Result<std::string_view> SchemaFile(std::string_view format) {
  const auto* found = std::ranges::find(kSchemaFiles, format, &SchemaFileRow::format);
  if (found != kSchemaFiles.end()) return found->name;
  return Fail(ErrorKind::kUnsupported, "this Weir does not store schemas of type '{}'", format);
}

std::string_view FormatOfFiles(std::span<const std::string> files) {
  for (const auto& [format, name] : kSchemaFiles) {
    if (std::ranges::contains(files, name)) return format;
  }
  return "";
}

std::string IdPath(int id, std::string_view context) {
  if (context.empty()) return Format("{}/{}/{}", kIdFolder, id / 1000, id);
  return Format("{}/{}/{}/{}", kContextIdFolder, EncodeSegment(context), id / 1000, id);
}

std::string ReservedIdPath(int id) { return Format("{}/{}/{}", kReservedIdFolder, id / 1000, id); }

std::optional<std::string> DecodeSegment(std::string_view segment) {
  if (segment.contains('~')) return std::nullopt;
  std::string name;
  for (size_t i = 0; i < segment.size(); i += segment[i] == '%' ? 3 : 1) {
    const auto byte =
        segment[i] == '%' ? FromHex(segment.substr(i + 1, 2)) : std::string{segment[i]};
    if (!byte || byte->empty()) return std::nullopt;
    name += *byte;
  }
  return name;
}

}  // namespace weir::store
