#include "hub/observations/dataset_names.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace weir::hub {
namespace {

struct NamingScheme {
  std::string_view scheme;
  std::string_view platform;
  Dataset::Kind kind = Dataset::Kind::kTable;
};

// Any other scheme is a platform of its own name.
constexpr auto kNamingSchemes = std::to_array<NamingScheme>({
    {"kafka", "kafka", Dataset::Kind::kTopic},
    {"pubsub", "pubsub", Dataset::Kind::kTopic},
    {"pulsar", "pulsar", Dataset::Kind::kTopic},
    {"kinesis", "kinesis", Dataset::Kind::kTopic},
    {"http", "", Dataset::Kind::kApi},
    {"https", "", Dataset::Kind::kApi},
    {"unitycatalog", "unity-catalog"},
    {"databricks", "unity-catalog"},
    {"postgres", "postgresql"},
    {"mongodb+srv", "mongodb"},
    {"thrift", "hive"},
    {"awsathena", "glue"},
});

constexpr auto kFileSchemes = std::to_array<std::string_view>(
    {"file", "s3", "s3a", "s3n", "gs", "abfs", "abfss", "wasb", "wasbs", "hdfs", "dbfs"});
// Other namespaces without a colon are names that people chose.
constexpr auto kBareSchemes =
    std::to_array<std::string_view>({"file", "dbfs", "bigquery", "pubsub", "unity-catalog"});

std::string SchemeOfNamespace(std::string_view name_space) {
  std::string scheme = ToLower(name_space.substr(0, name_space.find(':')));
  return name_space.contains(':') || std::ranges::contains(kBareSchemes, scheme) ? scheme : "";
}

std::string WithoutPrefix(std::string_view text, std::string_view prefix) {
  return std::string(ToLower(text).starts_with(prefix) ? text.substr(prefix.size()) : text);
}

}  // namespace

std::string WithoutCredentials(std::string_view uri) {
  const size_t slashes = uri.find("://");
  if (slashes == uri.npos) return std::string(uri);
  const std::string_view scheme = uri.substr(0, slashes + 3);
  std::string_view rest = uri.substr(scheme.size());
  // JDBC's parameters may hold an @, and a password a semicolon.
  const size_t semicolon = rest.find(';');
  if (rest.find('=', semicolon) < rest.find('@', semicolon)) rest = rest.substr(0, semicolon);
  // Before the @ of an Azure path stands the container.
  const size_t at = rest.substr(0, rest.find('/')).rfind('@');
  if (at != rest.npos && !scheme.starts_with("abfs") && !scheme.starts_with("wasb")) {
    rest.remove_prefix(at + 1);
  }
  return Format("{}{}", scheme, rest.substr(0, rest.find_first_of("?;")));
}

std::string CanonicalPath(std::string_view uri) {
  std::string path = WithoutCredentials(uri);
  if (path.starts_with("s3a:") || path.starts_with("s3n:")) path.erase(2, 1);
  if (path.starts_with("file:")) path.erase(0, path.starts_with("file:///") ? 7 : 5);
  while (path.size() > 1 && path.ends_with('/')) path.pop_back();
  return path;
}

bool IsPath(const Dataset& dataset) {
  return dataset.kind == Dataset::Kind::kTable && dataset.platform.empty() &&
         (dataset.name.starts_with('/') || dataset.name.contains(":/"));
}

Dataset DatasetNamed(std::string_view name_space, std::string_view name) {
  const std::string place = WithoutCredentials(name_space);
  if (place.starts_with("arn:aws:glue:")) {
    std::string table = WithoutPrefix(name, "table/");
    std::ranges::replace(table, '/', '.');
    return {.name = std::move(table), .platform = "glue", .location = place};
  }
  const std::string scheme = SchemeOfNamespace(place);
  if (std::ranges::contains(kFileSchemes, scheme)) {
    const std::string root = place.contains(':') ? place : place + ':';
    return {.name = CanonicalPath(Format("{}/{}", root.substr(0, root.find_last_not_of('/') + 1),
                                         WithoutPrefix(name, "/")))};
  }
  Dataset dataset{.name = WithoutCredentials(name), .platform = scheme};
  const auto* known = std::ranges::find(kNamingSchemes, scheme, &NamingScheme::scheme);
  if (known != kNamingSchemes.end()) {
    dataset.kind = known->kind;
    dataset.platform = known->platform;
  }
  if (scheme == "awsathena") dataset.name = WithoutPrefix(name, "awsdatacatalog.");
  if (place != scheme) dataset.location = WithoutPrefix(place, scheme + "://");
  return dataset;
}

}  // namespace weir::hub
