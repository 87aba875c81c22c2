#include "connectors/unity/columns.h"

#include <algorithm>

#include "base/text.h"
#include "formats/spark/reader.h"
#include "formats/spark/writer.h"
#include "formats/sql/type_parser.h"

namespace weir::connectors::unity {
namespace {

Json StructOf(std::vector<Json> fields) {
  return Json::Object({{"type", "struct"}, {"fields", Json::Array(std::move(fields))}});
}

Result<Json> TableOfFields(std::vector<Json> fields) {
  if (fields.empty()) return Invalid("the catalog lists no columns for it");
  return StructOf(std::move(fields));
}

Json SparkField(const std::string& name, Json type, bool nullable, const std::string& comment,
                Json metadata = Json::Object()) {
  if (!comment.empty()) metadata.Set("comment", comment);
  return Json::Object({{"name", name},
                       {"type", std::move(type)},
                       {"nullable", nullable},
                       {"metadata", std::move(metadata)}});
}

// A field whose `type` and `metadata` say what "array<struct<p:decimal(7,3)>>" does.
Result<Json> ParseTypeText(const std::string& text) {
  const auto refusal = [&] {
    return Invalid("its type cannot be read: '{}'", QuoteServer(text, {}));
  };
  const auto tokens = sql::Tokenize(text, sql::kSpark);
  if (!tokens) return refusal();
  std::vector<Finding> unknown;
  sql::Cursor cursor(*tokens, sql::kSpark);
  Result<Field> field = sql::TypeParser(unknown).Parse(cursor);
  if (!field || !cursor.AtEnd() || !unknown.empty()) return refusal();
  field->name = "column";
  WEIR_ASSIGN_OR_RETURN(
      const Conversion written,
      spark::Write({.format = "spark", .root = {.type = MakeType(StructType{{*field}})}}));
  WEIR_ASSIGN_OR_RETURN(const Json tree, ParseJson(written.text));
  return tree["fields"].items().front();
}

// `type_json` should hold a whole field. Some writers put a bare type there, or nonsense.
Result<Json> TypeOfColumn(const Json& column) {
  const Json given = ParseJson(column["type_json"].text()).value_or(Json());
  Json field = given["name"].is_string() ? given : Json::Object({{"type", given}});
  if (spark::Read(StructOf({SparkField("column", field["type"], true, "")}))) return field;
  return ParseTypeText(column["type_text"].text());
}

Result<Json> FieldOfColumn(const Json& column, const ColumnTags& tags) {
  const std::string& name = column["name"].text();
  WEIR_ASSIGN_OR_RETURN(const Json typed, In("column " + name, TypeOfColumn(column)));
  // An identity column's counter moves with every insert.
  Json metadata = MembersExcept(typed["metadata"], {"delta.identity.highWaterMark"});
  if (column["comment"].is_string()) metadata = MembersExcept(metadata, {"comment"});
  if (const auto own = tags.find(ToLower(name)); own != tags.end()) {
    metadata.Set(spark::kTagsKey, StringList(own->second));
  }
  const bool nullable = column["nullable"].AsBool().value_or(typed["nullable"].AsBool() != false);
  return SparkField(name, typed["type"], nullable, column["comment"].text(), std::move(metadata));
}

std::string DescribedScalar(const Json& type) {
  static const std::map<std::string_view, std::string_view> kSparkNames = {
      {"tinyint", "byte"},
      {"smallint", "short"},
      {"int", "integer"},
      {"bigint", "long"},
      {"timestamp_ltz", "timestamp"}};
  const std::string& name = type["name"].text();
  if (const auto own = kSparkNames.find(name); own != kSparkNames.end()) {
    return std::string(own->second);
  }
  if (type["length"].is_number()) return Format("{}({})", name, type["length"].text());
  if (type["scale"].is_number()) {
    return Format("{}({},{})", name, type["precision"].text(), type["scale"].text());
  }
  const std::string& start = type["start_unit"].text();
  const std::string& end = type["end_unit"].text();
  if (start.empty()) return name;
  return ToLower(end.empty() || end == start ? Format("{} {}", name, start)
                                             : Format("{} {} to {}", name, start, end));
}

std::vector<Json> DescribedFields(const Json& fields);

// NOLINTBEGIN(misc-no-recursion): ParseJson has bounded the depth.
Json DescribedType(const Json& type) {
  const std::string& name = type["name"].text();
  if (name == "struct") return StructOf(DescribedFields(type["fields"]));
  const bool holds_null =
      type["element_nullable"].AsBool() != false && type["value_nullable"].AsBool() != false;
  if (name == "array") {
    return Json::Object({{"type", "array"},
                         {"elementType", DescribedType(type["element_type"])},
                         {"containsNull", holds_null}});
  }
  if (name != "map") return DescribedScalar(type);
  return Json::Object({{"type", "map"},
                       {"keyType", DescribedType(type["key_type"])},
                       {"valueType", DescribedType(type["value_type"])},
                       {"valueContainsNull", holds_null}});
}

std::vector<Json> DescribedFields(const Json& fields) {
  std::vector<Json> written;
  for (const Json& field : fields.items()) {
    written.push_back(SparkField(field["name"].text(), DescribedType(field["type"]),
                                 field["nullable"].AsBool() != false, field["comment"].text()));
  }
  return written;
}
// NOLINTEND(misc-no-recursion)

}  // namespace

Result<Json> StructOfColumns(const Json& columns, const ColumnTags& tags) {
  std::vector<Json> fields = columns.items();
  std::ranges::stable_sort(fields, {}, [](const Json& c) { return c["position"].AsInt(); });
  for (Json& field : fields) {
    WEIR_ASSIGN_OR_RETURN(field, FieldOfColumn(field, tags));
  }
  return TableOfFields(std::move(fields));
}

Result<Json> StructOfDescription(const Json& columns) {
  return TableOfFields(DescribedFields(columns));
}

Result<Json> StructOfRows(const Rows& rows) {
  std::vector<Json> fields;
  for (const std::vector<std::string>& row : rows) {
    if (row.size() < 3 || row[0].empty() || row[0].starts_with("# ")) break;
    WEIR_ASSIGN_OR_RETURN(const Json typed, In("column " + row[0], ParseTypeText(row[1])));
    fields.push_back(SparkField(row[0], typed["type"], true, row[2], typed["metadata"]));
  }
  return TableOfFields(std::move(fields));
}

}  // namespace weir::connectors::unity
