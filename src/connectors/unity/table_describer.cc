#include "connectors/unity/table_describer.h"

#include <ranges>

#include "base/text.h"
#include "connectors/unity/lineage.h"
#include "formats/iceberg/metadata.h"

namespace weir::connectors::unity {
namespace {

// A Delta table with Iceberg reads switched on stays a Delta table.
bool IsIceberg(const Json& info) {
  return info["data_source_format"].text().contains("ICEBERG") ||
         info["securable_kind"].text().contains("ICEBERG") ||
         info["securable_kind_manifest"]["securable_kind"].text().contains("ICEBERG");
}

std::optional<int64_t> ModifiedAt(const Json& info) {
  return info["updated_at"].AsInt().or_else([&] { return info["created_at"].AsInt(); });
}

template <typename Key>
Json ValuesOrNull(const std::map<Key, Json>& sorted) {
  Json list = Json::Array();
  for (const Json& value : sorted | std::views::values) list.Push(value);
  return sorted.empty() ? Json() : list;
}

// What a table lacks is null and not absent, so that losing it is a change.
Json DetailsOfTable(const Json& info) {
  Json primary_key;
  std::map<std::string, Json> foreign_keys;
  for (const Json& constraint : info["table_constraints"].items()) {
    if (const Json* key = constraint.Find("primary_key_constraint")) {
      primary_key = (*key)["child_columns"];
    }
    if (const Json* key = constraint.Find("foreign_key_constraint")) {
      foreign_keys[(*key)["name"].text()] = Json::Object({{"columns", (*key)["child_columns"]},
                                                          {"table", (*key)["parent_table"]},
                                                          {"to", (*key)["parent_columns"]}});
    }
  }
  std::map<int64_t, Json> partitions;
  for (const Json& column : info["columns"].items()) {
    const int64_t index = column["partition_index"].AsInt().value_or(-1);
    if (index >= 0) partitions[index] = column["name"];
  }
  return Json::Object({{"primaryKey", std::move(primary_key)},
                       {"foreignKeys", ValuesOrNull(foreign_keys)},
                       {"partitionColumns", ValuesOrNull(partitions)},
                       {"columnTags", Json()}});
}

Json TagsByColumn(const Json& columns, const ColumnTags& tags) {
  Json tagged = Json::Object();
  for (const Json& column : columns.items()) {
    const auto own = tags.find(ToLower(column["name"].text()));
    if (own != tags.end()) tagged.Set(column["name"].text(), StringList(own->second));
  }
  return tagged.members().empty() ? Json() : tagged;
}

}  // namespace

Name NameOfTable(const Json& info) {
  return {info["catalog_name"].text(), info["schema_name"].text(), info["name"].text()};
}

std::string MarkOfTable(const Json& info) {
  const std::optional<int64_t> modified = ModifiedAt(info);
  // A foreign table changes without the catalog's knowing.
  if (!modified || info["table_type"].text() == "FOREIGN") return "";
  return Format("{}:{}:{:x}", info["table_id"].text(), *modified,
                std::hash<std::string>()(ToJson(info["columns"])));
}

Result<SourceObject> TableDescriber::Describe(const Json& info) {
  SourceObject table{
      .name = NameOfTable(info),
      .table_type = info["table_type"].text(),
      .table_format = IsIceberg(info) ? "ICEBERG" : info["data_source_format"].text(),
      .location = info["storage_location"].text(),
      .id = info["table_id"].text(),
      .modified_ms = ModifiedAt(info),
      .details = DetailsOfTable(info),
      .description = info["comment"].text(),
      .owner = info["owner"].text(),
      .mark = MarkOfTable(info)};
  for (const Json& read : info["view_dependencies"]["dependencies"].items()) {
    const std::string& name = read["table"]["table_full_name"].text();
    if (!name.empty()) table.upstream.push_back(NameOfSubject(name));
  }
  ColumnTags tags;
  if (IsOfDatabricks(info)) {
    WEIR_ASSIGN_OR_RETURN(tags, AddTags(info, table));
    AddLineage(info, table);
  }
  WEIR_ASSIGN_OR_RETURN(std::optional<Json> schema, IcebergSchema(info));
  if (schema) {
    table.format = SchemaFormat::kIceberg;
    table.details.Set("columnTags", TagsByColumn(info["columns"], tags));
  } else {
    WEIR_ASSIGN_OR_RETURN(schema, StructOfColumns(info["columns"], tags));
  }
  table.text = ToJson(*schema);
  return table;
}

// Columns' tags are part of the version, so a failure that may pass must not record it without.
Result<ColumnTags> TableDescriber::AddTags(const Json& info, SourceObject& table) {
  if (extras_.tags) {
    Result<TableTags> tags = tags_.Read(table.name, info["columns"]);
    if (tags) {
      table.tags = std::move(tags->table);
      return std::move(tags->columns);
    }
    if (!IsRefusal(tags.error())) return std::unexpected(tags.error().In("reading its tags"));
    scan_.Warn("tags cannot be read: " + tags.error().message);
    table.mark.clear();
  }
  table.unread.emplace_back("tags");
  return ColumnTags();
}

void TableDescriber::AddLineage(const Json& info, SourceObject& table) {
  if (extras_.lineage) {
    const Status read =
        ReadLineage(workspace_, extras_.column_lineage ? info["columns"] : Json(), table);
    if (read) return;
    scan_.Warn("lineage cannot be read, and stays as recorded: " + read.error().message);
    if (!IsRefusal(read.error())) table.mark.clear();
  }
  table.unread.emplace_back("lineage");
}

Result<Json> TableDescriber::LoadIcebergTable(const Json& info) {
  const Name name = NameOfTable(info);
  std::string& routes = iceberg_routes_[name[0]];
  if (routes.empty()) {
    std::string url = workspace_.Route({IsOfDatabricks(info) ? "iceberg-rest" : "iceberg", "v1"});
    WEIR_ASSIGN_OR_RETURN(const Json config, workspace_.rest().Get(net::WithQuery(
                                                 url + "/config", {{"warehouse", name[0]}})));
    const Json& given = config[config["overrides"].Find("prefix") ? "overrides" : "defaults"];
    for (const auto part : std::views::split(given["prefix"].text(), '/')) {
      if (!part.empty()) url = net::WithPath(url, {std::string_view(part)});
    }
    routes = std::move(url);
  }
  return workspace_.rest().Get(net::WithQuery(
      net::WithPath(routes, {"namespaces", name[1], "tables", name[2]}), {{"snapshots", "refs"}}));
}

Result<std::optional<Json>> TableDescriber::IcebergSchema(const Json& info) {
  if (!IsIceberg(info)) return std::nullopt;
  // The answer may hold storage credentials. Only its schema goes further.
  const Result<Json> loaded = In("the Iceberg endpoint", LoadIcebergTable(info));
  if (loaded) {
    WEIR_ASSIGN_OR_RETURN(const Json* schema, iceberg::CurrentSchema((*loaded)["metadata"]));
    return *schema;
  }
  if (!IsRefusal(loaded.error())) return std::unexpected(loaded.error());
  scan_.Warn(Format("{} is read in Spark's types, without its Iceberg field ids: {}",
                    SubjectOf(NameOfTable(info)), loaded.error().message));
  return std::nullopt;
}

}  // namespace weir::connectors::unity
