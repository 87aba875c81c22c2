#include "connectors/purview/entity.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "base/text.h"
#include "connectors/common/sql_text.h"
#include "formats/sql/quote.h"

namespace weir::connectors::purview {
namespace {

using enum sql::Dialect;

// By a part of an entity's type; the first that fits counts. Any other is read as Spark's.
constexpr auto kDialectsOfTypes = std::to_array<std::pair<std::string_view, sql::Dialect>>({
    {"postgresql", kPostgres},
    {"mysql", kMySql},
    {"mariadb", kMySql},
    {"snowflake", kSnowflake},
    {"bigquery", kBigQuery},
    {"redshift", kRedshift},
    {"oracle", kOracle},
    {"hive", kHive},
    {"azure_sql", kSqlServer},
    {"mssql", kSqlServer},
    {"synapse", kSqlServer},
    {"rds_sql", kSqlServer},
});

// Of the files that Purview scans.
constexpr auto kFileTypes = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"utf8", "string"},
    {"byte_array", "binary"},
    {"fixed_len_byte_array", "binary"},
    {"int_8", "tinyint"},
    {"int_16", "smallint"},
    {"int16", "smallint"},
    {"int_32", "int"},
    {"int32", "int"},
    {"int_64", "bigint"},
    {"int64", "bigint"},
    {"int96", "timestamp"},
    {"timestamp_millis", "timestamp"},
    {"timestamp_micros", "timestamp"},
});

sql::Dialect DialectOfEntity(const Json& entity) {
  for (const auto& [part, dialect] : kDialectsOfTypes) {
    if (entity["typeName"].text().contains(part)) return dialect;
  }
  return kSpark;
}

// Each source's entities have their own word for the same thing.
const std::string& Attribute(const Json& entity, std::initializer_list<std::string_view> keys) {
  const Json& attributes = entity["attributes"];
  const auto* key = std::ranges::find_if(
      keys, [&](std::string_view each) { return !attributes[each].text().empty(); });
  return attributes[key == keys.end() ? *keys.begin() : *key].text();
}

int64_t Number(const Json& entity, std::initializer_list<std::string_view> keys) {
  return ParseJson(Attribute(entity, keys)).value_or(Json()).AsInt().value_or(0);
}

const std::string& DescriptionOf(const Json& entity) {
  return Attribute(entity, {"userDescription", "description", "comment"});
}

std::vector<std::string> TagsOf(const Json& entity) {
  std::set<std::string> tags;
  for (const Json& classification : entity["classifications"].items()) {
    if (classification["entityStatus"].text() == "DELETED") continue;
    tags.insert(classification["typeName"].text());
  }
  for (const Json& label : entity["labels"].items()) tags.insert(label.text());
  for (const Json& term : LinksOf(entity, "meanings")) {
    tags.insert("term=" + term["displayText"].text());
  }
  for (const auto& [group, attributes] : entity["businessAttributes"].members()) {
    for (const auto& [key, given] : attributes.members()) {
      for (const Json& value : given.is_array() ? given.items() : std::vector{given}) {
        if (!value.text().empty()) tags.insert(Format("{}.{}={}", group, key, value.text()));
      }
    }
  }
  tags.erase("");
  return {tags.begin(), tags.end()};
}

Result<std::string> ColumnType(const Json& column, sql::Dialect dialect) {
  const std::string& given = Attribute(column, {"data_type", "dataType", "type"});
  if (given.empty()) return "variant";
  const std::string type = ToLower(given);
  const auto* of_file = std::ranges::find(kFileTypes, type, [](auto& row) { return row.first; });
  if (dialect == kSpark && of_file != kFileTypes.end()) return std::string(of_file->second);

  std::string sizes;
  const int64_t precision = Number(column, {"precision"});
  const int64_t length = Number(column, {"length"});
  if (type == "decimal" || type == "numeric" || type == "number") {
    if (precision > 0) sizes = Format("({},{})", precision, Number(column, {"scale"}));
  } else if (type.ends_with("char") || type.ends_with("char2") || type.ends_with("binary")) {
    if (length > 0) sizes = Format("({})", length);
  }
  return SingleType(given + sizes, dialect);
}

Result<std::string> ColumnClause(const Json& column, sql::Dialect dialect) {
  WEIR_ASSIGN_OR_RETURN(const std::string type, ColumnType(column, dialect));
  std::string text = Format("{} {}", sql::QuoteName(Attribute(column, {"name"}), dialect), type);
  const std::string nullable =
      ToLower(Attribute(column, {"isNullable", "is_nullable", "nullable"}));
  if (nullable == "false" || nullable == "no") text += " NOT NULL";
  std::vector<std::string> tags = TagsOf(column);
  for (std::string& tag : tags) tag = sql::QuoteString(tag, dialect);
  if (!tags.empty()) text += Format(" WITH TAG ({})", Join(tags, ", "));
  const std::string& comment = DescriptionOf(column);
  return comment.empty() ? text : Format("{} COMMENT {}", text, sql::QuoteString(comment, dialect));
}

Name Split(std::string_view text, char separator) {
  Name parts;
  for (const auto part : std::views::split(text, separator)) {
    if (!part.empty()) parts.emplace_back(part.begin(), part.end());
  }
  return parts;
}

// Some sources label each level: /databases/SHOP/schemas/PUBLIC/tables/ORDERS.
Name WithoutLevelLabels(Name path) {
  constexpr std::array kLabels = {"servers",  "dbs",     "databases", "catalogs", "projects",
                                  "datasets", "schemas", "tables",    "views"};
  if (path.size() % 2 != 0) return path;
  Name names;
  for (size_t i = 0; i < path.size(); i += 2) {
    if (!std::ranges::contains(kLabels, std::string_view(path[i]))) return path;
    names.push_back(path[i + 1]);
  }
  return names;
}

// The host, or else the cluster, and what follows. A URL's user and query may be secret.
std::pair<std::string, Name> PlaceAndPath(std::string_view qualified_name) {
  const size_t scheme = qualified_name.find("://");
  if (scheme == std::string_view::npos) {
    const size_t at = qualified_name.rfind('@');  // Hive's database.table@cluster
    return {at == std::string_view::npos ? "" : std::string(qualified_name.substr(at + 1)),
            Split(qualified_name.substr(0, at), '.')};
  }
  const std::string_view rest = qualified_name.substr(0, qualified_name.find('?', scheme));
  Name path = Split(rest.substr(scheme + 3), '/');
  if (path.empty()) return {};
  const std::string host = path[0].substr(path[0].rfind('@') + 1);
  path.erase(path.begin());
  return {host, WithoutLevelLabels(std::move(path))};
}

}  // namespace

Name NameOfAsset(std::string_view qualified_name, const std::string& type) {
  auto [place, name] = PlaceAndPath(qualified_name);
  // So that patterns need no back quotes.
  std::ranges::replace_if(place, [](char c) { return c == '.' || c == ':'; }, '_');
  if (!place.empty()) name.insert(name.begin(), place);
  if (place.empty() || name.size() == 1) name.insert(name.begin(), type);
  return name;
}

bool IsActive(const Json& entity) {
  return std::ranges::none_of(
      std::array{"status", "entityStatus", "relationshipStatus"},
      [&](const char* key) { return entity[key].is_string() && entity[key].text() != "ACTIVE"; });
}

std::vector<Json> LinksOf(const Json& entity, std::string_view relation) {
  const Json& links = entity["relationshipAttributes"][relation];
  std::vector<Json> active = links.is_object() ? std::vector<Json>(1, links) : links.items();
  std::erase_if(active, [](const Json& link) { return !IsActive(link); });
  return active;
}

Result<SourceObject> TableOf(const Name& name, const Json& entity, std::vector<Json> columns) {
  // Purview keeps no order of its own.
  std::ranges::sort(columns, {}, [](const Json& column) {
    return std::pair(Number(column, {"ordinalPosition", "position"}), Attribute(column, {"name"}));
  });
  const sql::Dialect dialect = DialectOfEntity(entity);
  std::vector<std::string> lines;
  for (const Json& column : columns) {
    WEIR_ASSIGN_OR_RETURN(lines.emplace_back(), In("column " + Attribute(column, {"name"}),
                                                   ColumnClause(column, dialect)));
  }
  const std::string& type = entity["typeName"].text();
  const std::string& location = Attribute(entity, {"qualifiedName"});
  std::set<std::string> owners;
  for (const Json& owner : entity["contacts"]["Owner"].items()) owners.insert(owner["id"].text());
  return SourceObject{.name = name,
                      .format = SchemaFormat::kSql,
                      .text = Format("CREATE TABLE {} (\n  {}\n);\n",
                                     sql::QuoteName(name.back(), dialect), Join(lines, ",\n  ")),
                      .dialect = std::string(sql::DialectName(dialect)),
                      .table_type = type.ends_with("view") ? "VIEW" : "TABLE",
                      .location = location.substr(0, location.find('?')),
                      .id = entity["guid"].text(),
                      .modified_ms = entity["updateTime"].AsInt(),
                      .details = Json::Object({{"entityType", type}}),
                      .description = DescriptionOf(entity),
                      .owner = owners.empty() ? Attribute(entity, {"owner"}) : *owners.begin(),
                      .tags = TagsOf(entity)};
}

}  // namespace weir::connectors::purview
