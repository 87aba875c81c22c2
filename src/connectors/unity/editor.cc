#include "connectors/unity/editor.h"

#include <map>

#include "base/text.h"
#include "formats/spark/reader.h"
#include "formats/spark/writer.h"

namespace weir::connectors::unity {
namespace {

Result<Json> SparkTree(const Schema& schema) {
  return spark::Write(schema).and_then([](const Conversion& done) { return ParseJson(done.text); });
}

std::string ColumnTypeName(const Json& type) {
  const std::string& text = type.is_string() ? type.text() : type["type"].text();
  const std::string word = text.substr(0, text.find_first_of("( "));
  return word == "integer" ? "INT" : word == "void" ? "NULL" : ToUpper(word);
}

Json ColumnInfo(const Field& field, const Json& tree, size_t position) {
  const Json* sized = tree["metadata"].Find(spark::kCharVarcharKey);
  Json column = Json::Object(
      {{"name", field.name},
       {"position", position},
       {"type_name", ColumnTypeName(tree["type"])},
       {"type_text", sized != nullptr ? sized->text() : spark::SqlTypeName(*field.type)},
       {"type_json", ToJson(tree)},
       {"nullable", field.nullable}});
  if (!field.doc.empty()) column.Add("comment", field.doc);
  if (const auto* decimal = field.type->As<DecimalType>()) {
    column.Add("type_precision", decimal->precision.value_or(0));
    column.Add("type_scale", decimal->scale);
  }
  return column;
}

// The Delta routes spell a nested type's keys otherwise than Spark does.
// NOLINTNEXTLINE(misc-no-recursion): ParseJson has bounded the depth.
Json InDeltaRouteSpelling(const Json& tree) {
  static const std::map<std::string_view, std::string_view> kKeys = {
      {"elementType", "element-type"},
      {"containsNull", "contains-null"},
      {"keyType", "key-type"},
      {"valueType", "value-type"},
      {"valueContainsNull", "value-contains-null"}};
  if (!tree.is_array() && !tree.is_object()) return tree;
  Json spelt = tree.is_array() ? Json::Array() : Json::Object();
  for (const Json& item : tree.items()) spelt.Push(InDeltaRouteSpelling(item));
  for (const auto& [key, value] : tree.members()) {
    spelt.Add(kKeys.contains(key) ? std::string(kKeys.at(key)) : key,
              key == "metadata" ? value : InDeltaRouteSpelling(value));
  }
  return spelt;
}

}  // namespace

Result<Editor> Editor::Open(const Source& source, AccessOptions options) {
  WEIR_ASSIGN_OR_RETURN(const Access access, Access::Of(source, std::move(options)));
  WEIR_ASSIGN_OR_RETURN(Workspace workspace, Workspace::Open(access));
  std::string root = access.Value("storageRoot");
  if (!root.empty() && !root.ends_with('/')) root += '/';
  return Editor(std::move(workspace), std::move(root));
}

Result<Editor::Home> Editor::HomeOf(const Name& table) {
  WEIR_ASSIGN_OR_RETURN(const std::optional<Json> catalog, workspace_.Find({table[0]}));
  if (!catalog) return Fail(ErrorKind::kNotFound, "the source has no catalog {}", table[0]);
  WEIR_ASSIGN_OR_RETURN(const std::optional<Json> schema, workspace_.Find({table[0], table[1]}));
  return Home{IsOfDatabricks(*catalog), schema.has_value()};
}

Status Editor::Run(const std::string& statement) {
  WEIR_RETURN_IF_ERROR(workspace_.Execute(statement, /*repeatable=*/false));
  return {};
}

Status Editor::Post(const std::string& url, const Json& body) {
  WEIR_RETURN_IF_ERROR(workspace_.rest().Post(url, body, /*repeatable=*/false));
  return {};
}

Status Editor::CreateSchemaOf(const Name& table) {
  return Post(workspace_.Route({"schemas"}),
              Json::Object({{"name", table[1]}, {"catalog_name", table[0]}}));
}

Status Editor::CreateTable(const Name& table, const Schema& schema) {
  WEIR_ASSIGN_OR_RETURN(const Json tree, SparkTree(schema));
  Json columns = Json::Array();
  for (size_t i = 0; i < schema.fields().size(); ++i) {
    columns.Push(ColumnInfo(schema.fields()[i], tree["fields"].items()[i], i));
  }
  Json body = Json::Object({{"name", table[2]},
                            {"catalog_name", table[0]},
                            {"schema_name", table[1]},
                            {"table_type", "EXTERNAL"},
                            {"data_source_format", "DELTA"},
                            {"storage_location", storage_root_ + Join(table, "/")},
                            {"columns", std::move(columns)}});
  if (!schema.root.doc.empty()) body.Add("comment", schema.root.doc);
  return Post(workspace_.Route({"tables"}), body);
}

Status Editor::DropTable(const Name& table) {
  // Its answer is not JSON.
  WEIR_ASSIGN_OR_RETURN(
      const net::Response response,
      workspace_.rest().Send(
          {.method = "DELETE", .url = workspace_.Route({"tables", FullName(table)})}));
  if (!response.ok()) WEIR_RETURN_IF_ERROR(workspace_.rest().Read(response));
  return {};
}

std::string Editor::DeltaRoute(const Name& table) const {
  return workspace_.Route(
      {"delta", "v1", "catalogs", table[0], "schemas", table[1], "tables", table[2]});
}

Result<std::optional<Json>> Editor::LoadDelta(const Name& table) {
  const Result<Json> loaded = workspace_.rest().Get(DeltaRoute(table));
  if (loaded) return (*loaded)["metadata"];
  if (IsRefusal(loaded.error())) return std::nullopt;
  return std::unexpected(loaded.error());
}

Status Editor::SetColumns(const Name& table, const Json& loaded, const Schema& schema) {
  WEIR_ASSIGN_OR_RETURN(const Json tree, SparkTree(schema));
  const Json same_table =
      Json::Object({{"type", "assert-table-uuid"}, {"uuid", loaded["table-uuid"]}});
  const Json same_state = Json::Object({{"type", "assert-etag"}, {"etag", loaded["etag"]}});
  const Json update =
      Json::Object({{"action", "set-columns"}, {"columns", InDeltaRouteSpelling(tree)}});
  return Post(DeltaRoute(table),
              Json::Object({{"requirements", Json::Array({same_table, same_state})},
                            {"updates", Json::Array({update})}}));
}

}  // namespace weir::connectors::unity
