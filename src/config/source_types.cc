#include "config/source_types.h"

#include <algorithm>

#include "base/text.h"

namespace weir {
namespace {

using KeyKind = SourceKey::Kind;
using SourceKeys = std::vector<SourceKey>;

constexpr bool kRequired = true;

SourceKeys operator+(SourceKeys keys, const SourceKeys& more) {
  keys.insert(keys.end(), more.begin(), more.end());
  return keys;
}

SourceKeys PasswordKeys() {
  return {{"user", KeyKind::kText, "The user to sign in as"},
          {"password", KeyKind::kSecret, "That user's password"}};
}

SourceKeys OAuthKeys() {
  return {{"token", KeyKind::kSecret, "A bearer token, in place of a client"},
          {"clientId", KeyKind::kText, "The OAuth client or service principal"},
          {"clientSecret", KeyKind::kSecret, "That client's secret"},
          {"tokenUrl", KeyKind::kUrl, "Where the client gets tokens, if not at the usual place"},
          {"scope", KeyKind::kText, "The OAuth scope, if not the usual one"}};
}

SourceKeys AwsKeys() {
  return {{"region", KeyKind::kText, "Such as eu-west-1", kRequired},
          {"accessKeyId", KeyKind::kText, "By default AWS_ACCESS_KEY_ID"},
          {"secretAccessKey", KeyKind::kSecret, "By default AWS_SECRET_ACCESS_KEY"},
          {"sessionToken", KeyKind::kSecret, "Of temporary credentials"},
          {"profile", KeyKind::kText, "Or a profile of the shared credentials file"},
          {"url", KeyKind::kUrl, "An endpoint other than the region's"}};
}

SourceType UnityType() {
  return {"unity-catalog", "Unity Catalog", "unity-catalog",
          SourceKeys{{"url", KeyKind::kUrl, "The workspace or the server", kRequired}} +
              OAuthKeys() +
              SourceKeys{{"warehouseId", KeyKind::kText, "A Databricks SQL warehouse"},
                         {"tags", KeyKind::kFlag, "Read Databricks' tags; on by default"},
                         {"lineage", KeyKind::kFlag, "Read Databricks' lineage; on by default"},
                         {"columnLineage", KeyKind::kFlag, "Also that of columns; on by default"},
                         {"storageRoot", KeyKind::kText,
                          "Where sync puts an open-source server's new tables"}}};
}

SourceType DatabricksMetastoreType() {
  return {"databricks-metastore", "Databricks hive_metastore", "hive",
          SourceKeys{{"url", KeyKind::kUrl, "The workspace", kRequired},
                     {"warehouseId", KeyKind::kText, "A SQL warehouse", kRequired}} +
              OAuthKeys()};
}

SourceType IcebergRestType() {
  return {"iceberg-rest", "Iceberg REST catalog", "iceberg",
          SourceKeys{{"url", KeyKind::kUrl, "The catalog, without /v1", kRequired},
                     {"warehouse", KeyKind::kText, "The warehouse to ask for"},
                     {"catalog", KeyKind::kText, "Its name in subjects; by default the source's"}} +
              OAuthKeys()};
}

SourceType RegistryType() {
  return {kRegistrySource, "Schema Registry", "kafka",
          SourceKeys{{"url", KeyKind::kUrl, "The registry", kRequired}} + PasswordKeys() +
              SourceKeys{{"token", KeyKind::kSecret, "A bearer token, in place of a user"}}};
}

SourceType HiveType() {
  return {"hive",
          "Hive metastore",
          "hive",
          {{"url", KeyKind::kUrl, "thrift://host:9083", kRequired},
           {"tls", KeyKind::kFlag, "Whether it speaks TLS; by default only with a caFile"},
           {"catalog", KeyKind::kText, "Its name in subjects; by default hive"}}};
}

SourceType GlueType() {
  return {"glue", "AWS Glue tables", "glue",
          AwsKeys() + SourceKeys{{"catalogId", KeyKind::kText, "Another account's catalog"},
                                 {"catalog", KeyKind::kText, "Its name in subjects"}}};
}

SourceType GlueSchemasType() {
  return {"glue-schemas", "AWS Glue Schema Registry", "glue-schemas", AwsKeys()};
}

SourceType RedshiftType() {
  return {"redshift", "Amazon Redshift", "redshift",
          AwsKeys() + SourceKeys{{"database", KeyKind::kText, "The database to read", kRequired},
                                 {"cluster", KeyKind::kText, "A provisioned cluster"},
                                 {"workgroup", KeyKind::kText, "Or a serverless workgroup"},
                                 {"dbUser", KeyKind::kText, "A cluster's database user"},
                                 {"secretArn", KeyKind::kText, "Or a secret that holds one"}}};
}

SourceType SnowflakeType() {
  return {"snowflake",
          "Snowflake",
          "snowflake",
          {{"account", KeyKind::kText, "Such as myorg-myaccount", kRequired},
           {"user", KeyKind::kText, "The user of the key pair"},
           {"privateKey", KeyKind::kSecret, "That user's key, as PEM"},
           {"passphrase", KeyKind::kSecret, "Of an encrypted key"},
           {"token", KeyKind::kSecret, "A programmatic access token, in place of a key"},
           {"oauth", KeyKind::kFlag, "Whether that token is from OAuth instead"},
           {"tags", KeyKind::kFlag, "Whether to read tags; by default true"},
           {"warehouse", KeyKind::kText, "By default the user's"},
           {"role", KeyKind::kText, "By default the user's"},
           {"url", KeyKind::kUrl, "An endpoint other than the account's"}}};
}

SourceType BigQueryType() {
  return {"bigquery",
          "BigQuery",
          "bigquery",
          {{"project", KeyKind::kText, "The project to read", kRequired},
           {"credentials", KeyKind::kSecret, "A service account's key, as JSON"},
           {"token", KeyKind::kSecret, "An access token, in place of a key"},
           {"url", KeyKind::kUrl, "An endpoint other than Google's"}}};
}

SourceType PurviewType() {
  return {"purview", "Microsoft Purview", "purview",
          SourceKeys{{"url", KeyKind::kUrl, "The account's endpoint", kRequired},
                     {"tenantId", KeyKind::kText, "The client's Entra tenant"},
                     {"collection", KeyKind::kText, "Only this collection"},
                     {"files", KeyKind::kFlag, "Whether to read files that have a schema too"}} +
              OAuthKeys()};
}

SourceType PostgresType() {
  return {"postgresql", "PostgreSQL", "postgresql",
          SourceKeys{{"url", KeyKind::kUrl, "postgresql://host:5432/database", kRequired}} +
              PasswordKeys()};
}

SourceType MongoType() {
  return {"mongodb", "MongoDB", "mongodb",
          SourceKeys{{"url", KeyKind::kUrl, "mongodb://host:27017", kRequired}} + PasswordKeys() +
              SourceKeys{{"sampleSize", KeyKind::kCount, "Documents to infer a schema from"}}};
}

SourceType FolderType() {
  return {"folder",
          "Folder of schema files",
          "files",
          {{"path", KeyKind::kPath, "From the store's root, or absolute", kRequired}}};
}

}  // namespace

std::span<const SourceType> SourceTypes() {
  static const std::vector<SourceType> kSourceTypes = {
      UnityType(),    IcebergRestType(), RegistryType(),    DatabricksMetastoreType(),
      HiveType(),     GlueType(),        GlueSchemasType(), SnowflakeType(),
      BigQueryType(), RedshiftType(),    PurviewType(),     PostgresType(),
      MongoType(),    FolderType()};
  return kSourceTypes;
}

const SourceType* FindSourceType(std::string_view name) {
  const auto found = std::ranges::find(SourceTypes(), ToLower(name), &SourceType::name);
  return found == SourceTypes().end() ? nullptr : &*found;
}

}  // namespace weir
