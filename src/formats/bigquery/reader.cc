#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "base/text.h"
#include "formats/bigquery/bigquery.h"
#include "formats/bigquery/scalars.h"
#include "schema/spelling.h"

namespace weir::bigquery {
namespace {

using enum Json::Kind;

// "project.dataset.table".
std::string TableName(const Json& reference) {
  std::vector<std::string> parts;
  for (const std::string_view key : {"projectId", "datasetId", "tableId"}) {
    if (reference[key].is_string()) parts.push_back(reference[key].text());
  }
  return Join(parts, ".");
}

// Exporters write null, "" or [] for what is not set.
bool IsUnset(const Json& value) {
  return value.text().empty() && value.items().empty() && value.members().empty();
}

void ReadLabels(const Json& column, Field& field) {
  field.doc = column["description"].text();
  for (const Json& tag : column["policyTags"]["names"].items()) field.tags.push_back(tag.text());
  const Json rest = MembersExcept(
      column, {"name", "type", "mode", "fields", "description", "policyTags", "maxLength",
               "precision", "scale", "rangeElementType", "defaultValueExpression"});
  for (const auto& [key, value] : rest.members()) {
    if (!IsUnset(value)) field.attributes.Add(key, value);
  }
}

void ReadDefault(const Json& column, Field& field) {
  const std::string& expression = column["defaultValueExpression"].text();
  if (!expression.empty() && !EqualsIgnoringCase(Trim(expression), "NULL")) {
    field.default_value = ReadLiteral(*field.type, expression);
    if (!field.default_value) field.attributes.Add("defaultValueExpression", expression);
  }
  if (field.nullable && !field.default_value) field.default_value = Json();
}

// A struct of two optional bounds, as BigQuery exports it.
Result<TypePtr> ReadRange(const Json& column, std::string_view type, const std::string& path) {
  for (const std::string name : {"DATE", "DATETIME", "TIMESTAMP"}) {
    const std::string& element = column["rangeElementType"]["type"].text();
    if (type != "RANGE<" + name + ">" && ToUpper(element) != name) continue;
    const Json scalar = Json::Object({{"type", name}});
    Field start{.name = "start", .nullable = true, .default_value = Json(), .source_type = name};
    WEIR_RETURN_IF_ERROR(ReadScalar(scalar, path, start));
    Field end = start;
    end.name = "end";
    return MakeType(Type{.shape = StructType{{start, end}},
                         .attributes = Json::Object({{"rangeElementType", scalar}})});
  }
  return InvalidField(column, path,
                      "a RANGE needs a 'rangeElementType' of DATE, DATETIME or TIMESTAMP");
}

class Reader {
 public:
  Result<StructType> ReadColumns(const Json& columns, const std::string& path, size_t depth) {
    StructType result;
    std::unordered_set<std::string_view> names;
    for (const Json& column : columns.items()) {
      WEIR_ASSIGN_OR_RETURN(const Json* name, limits_.AdmitField(column, path, names));
      WEIR_ASSIGN_OR_RETURN(Field field, ReadColumn(column, FieldPath(path, name->text()), depth));
      field.name = name->text();
      ReadLabels(column, field);
      ReadDefault(column, field);
      result.fields.push_back(std::move(field));
    }
    return result;
  }

 private:
  Result<Field> ReadColumn(const Json& column, const std::string& path, size_t depth) {
    const Json& given = column["mode"];
    const std::string mode = IsUnset(given) ? "NULLABLE" : ToUpper(given.text());
    if (mode == "REPEATED") {
      // An array is never null, and holds no null.
      WEIR_ASSIGN_OR_RETURN(Field element, ReadValue(column, ElementPath(path), depth + 1));
      return Field{.type = MakeType(ListType{std::move(element)}), .source_type = mode};
    }
    if (mode != "NULLABLE" && mode != "REQUIRED") {
      return InvalidField(given, path, "'mode' must be NULLABLE, REQUIRED or REPEATED, not {}",
                          ToJson(given));
    }
    WEIR_ASSIGN_OR_RETURN(Field field, ReadValue(column, path, depth));
    field.nullable = mode == "NULLABLE";
    return field;
  }

  Result<Field> ReadValue(const Json& column, const std::string& path, size_t depth) {
    WEIR_RETURN_IF_ERROR(ReadLimits::CheckDepth(depth, column));
    WEIR_ASSIGN_OR_RETURN(const Json* name, Require(column, "type", path, kString));
    Field field{.source_type = name->text()};
    const std::string type = ToUpper(Trim(name->text()));
    if (type == "RECORD" || type == "STRUCT") {
      WEIR_ASSIGN_OR_RETURN(const Json* columns, Require(column, "fields", path, kArray));
      WEIR_ASSIGN_OR_RETURN(StructType members, ReadColumns(*columns, path, depth + 1));
      field.type = MakeType(std::move(members));
    } else if (!IsUnset(column["fields"])) {
      return InvalidField(*name, path, "only a RECORD has 'fields', and this is {}", type);
    } else if (type == "RANGE" || type.starts_with("RANGE<")) {
      WEIR_ASSIGN_OR_RETURN(field.type, ReadRange(column, type, path));
    } else if (type.starts_with("ARRAY")) {
      return InvalidField(*name, path, "an array is its element's type with the mode REPEATED");
    } else {
      WEIR_RETURN_IF_ERROR(ReadScalar(column, path, field));
    }
    return field;
  }

  ReadLimits limits_;
};

// A foreign key of several columns has no place in the model, and becomes an attribute.
Status ReadKeys(const Json& keys, StructType& table, Json& attributes) {
  std::unordered_map<std::string, Field*> columns;
  for (Field& field : table.fields) columns.emplace(ToLower(field.name), &field);
  const auto find = [&](const Json& name) -> Result<Field*> {
    const auto found = columns.find(ToLower(name.text()));
    if (found != columns.end()) return found->second;
    return InvalidAt(name, "'tableConstraints' names {}, which is no column", ToJson(name));
  };
  int64_t position = 0;
  for (const Json& name : keys["primaryKey"]["columns"].items()) {
    WEIR_ASSIGN_OR_RETURN(Field * column, find(name));
    column->constraints.key_position = ++position;
  }
  Json others = Json::Array();
  for (const Json& key : keys["foreignKeys"].items()) {
    if (const std::vector<Json>& pairs = key["columnReferences"].items(); pairs.size() == 1) {
      WEIR_ASSIGN_OR_RETURN(Field * column, find(pairs[0]["referencingColumn"]));
      if (std::string& target = column->constraints.references; target.empty()) {
        target = TableName(key["referencedTable"]) + "." + pairs[0]["referencedColumn"].text();
        continue;
      }
    }
    others.Push(key);
  }
  if (!others.items().empty()) attributes.Add("foreignKeys", std::move(others));
  return {};
}

}  // namespace

const Json& FieldsOf(const Json& document) {
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): every result is part of `document`.
  if (document.is_array()) return document;
  if (const Json* fields = document.Find("fields")) return *fields;
  if (const Json* schema = document.Find("schema")) return (*schema)["fields"];
  return document["BigQuery Schema"];  // as Dataflow's templates take it
}

Result<Reading> Read(const Json& document) {
  const Json& columns = FieldsOf(document);
  if (!columns.is_array()) {
    return InvalidAt(document,
                     "a BigQuery schema is a list of fields, alone or under 'fields' or "
                     "'schema.fields'");
  }
  WEIR_ASSIGN_OR_RETURN(StructType table, Reader().ReadColumns(columns, "", 1));
  Field root{.doc = document["description"].text()};
  WEIR_RETURN_IF_ERROR(ReadKeys(document["tableConstraints"], table, root.attributes));
  root.type = MakeType(std::move(table));
  return Reading{{.name = TableName(document["tableReference"]),
                  .format = "bigquery",
                  .root = std::move(root)},
                 columns};
}

}  // namespace weir::bigquery
