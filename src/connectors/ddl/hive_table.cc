#include "connectors/ddl/hive_table.h"

#include <algorithm>

#include "base/encodings.h"
#include "base/text.h"

namespace weir::connectors::ddl {
namespace {

constexpr std::string_view kSparkSchema = "spark.sql.sources.schema";
constexpr std::string_view kSparkProvider = "spark.sql.sources.provider";

std::string Parameter(const Parameters& parameters, std::string_view key) {
  const auto found = parameters.find(key);
  return found == parameters.end() ? "" : found->second;
}

std::optional<int64_t> IntegerIn(const std::string& text) {
  return ParseJson(text).value_or(Json()).AsInt();
}

Json NamesOrNull(std::vector<std::string> names) {
  for (std::string& name : names) name = MendUtf8(name);
  return names.empty() ? Json() : StringList(names);
}

std::string TableFormatOf(const HiveTable& table) {
  for (const std::string_view key :
       std::to_array<std::string_view>({"table_type", kSparkProvider, "classification"})) {
    std::string format = ToUpper(MendUtf8(Parameter(table.parameters, key)));
    if (!format.empty() && format != "HIVE" && format != "UNKNOWN") return format;
  }
  for (const char* format : {"PARQUET", "ORC", "AVRO", "JSON", "CSV"}) {
    if (ToUpper(table.serde).contains(format)) return format;
  }
  return "";
}

std::string TableTypeOf(const std::string& type) {
  if (type == "EXTERNAL_TABLE") return "EXTERNAL";
  if (type == "VIRTUAL_VIEW") return "VIEW";
  return type == "MANAGED_TABLE" || type.empty() ? "TABLE" : MendUtf8(type);
}

// Null if there is none. A metastore's values are short, so Spark cuts a long one into parts.
Result<Json> SparkSchemaOf(const Parameters& parameters) {
  std::string text = Parameter(parameters, kSparkSchema);
  const std::string count = Parameter(parameters, Format("{}.numParts", kSparkSchema));
  const int64_t parts = text.empty() ? IntegerIn(count).value_or(0) : 0;
  for (int64_t number = 0; number < parts; ++number) {
    const auto part = parameters.find(Format("{}.part.{}", kSparkSchema, number));
    if (part == parameters.end()) return Invalid("part {} of {} is missing", number, parts);
    text += part->second;
  }
  return text.empty() ? Json() : ParseJson(MendUtf8(text));
}

// As Spark tells the metastore of a field's type.
// NOLINTNEXTLINE(misc-no-recursion): ParseJson has limited the depth.
std::string HiveSpelling(const Json& type) {
  if (const Json& declared = type["metadata"]["__CHAR_VARCHAR_TYPE_STRING"]; declared.is_string()) {
    return declared.text();
  }
  if (type.Find("name") != nullptr) return HiveSpelling(type["type"]);
  const std::string& kind = type.is_string() ? type.text() : type["type"].text();
  if (kind == "udt") return HiveSpelling(type["sqlType"]);
  if (kind == "array") return Format("array<{}>", HiveSpelling(type["elementType"]));
  if (kind == "map") {
    return Format("map<{},{}>", HiveSpelling(type["keyType"]), HiveSpelling(type["valueType"]));
  }
  if (kind == "struct") {
    std::vector<std::string> members;
    for (const Json& field : type["fields"].items()) {
      members.push_back(field["name"].text() + ":" + HiveSpelling(field));
    }
    return Format("struct<{}>", Join(members, ","));
  }
  if (kind == "byte" || kind == "short") return kind == "byte" ? "tinyint" : "smallint";
  return kind == "integer" ? "int" : kind == "long" ? "bigint" : kind;
}

std::string Compact(std::string_view text) {
  std::string compact = ToLower(text);
  std::erase_if(compact, [](char c) { return c == ' ' || c == '`'; });
  return compact;
}

// What Spark and Delta list for a table that Hive could not read.
bool IsPlaceholder(std::string_view name, std::string_view type) {
  return name == "col" && Compact(type) == "array<string>";
}

bool HasPlaceholder(const HiveTable& table, bool is_delta) {
  const std::vector<Column>& columns = table.definition.columns;
  return columns.size() == 1 && IsPlaceholder(columns[0].name, columns[0].type) &&
         (is_delta || table.parameters.contains(kSparkProvider) ||
          columns[0].comment == "from deserializer");
}

// Spark's schema stays as it was when another engine alters the table.
bool AgreesWith(const Json& spark_schema, const Table& table) {
  std::vector<std::string> ours;
  std::vector<std::string> theirs;
  for (const auto* columns : {&table.columns, &table.partition_columns}) {
    for (const Column& column : *columns) ours.push_back(Compact(column.name + ":" + column.type));
  }
  for (const Json& field : spark_schema["fields"].items()) {
    theirs.push_back(Compact(field["name"].text() + ":" + HiveSpelling(field)));
  }
  return std::ranges::is_permutation(ours, theirs);
}

std::string AvroLiteralOf(const HiveTable& table) {
  if (!table.serde.empty() && !ToLower(table.serde).contains("avro")) return "";
  for (const Parameters* parameters : {&table.parameters, &table.serde_parameters}) {
    std::string literal = Parameter(*parameters, "avro.schema.literal");
    if (!literal.empty() && literal != "none") return literal;
  }
  return "";
}

// An Avro schema describes the files, which do not hold the partitions' columns.
Result<std::string> WithPartitions(const std::string& avro, const Table& table) {
  WEIR_ASSIGN_OR_RETURN(const Document read, ReadSchema(avro, {.format = SchemaFormat::kAvro}));
  if (read.schema.fields().empty()) return Invalid("it has no fields");
  Table rest{.name = table.name, .columns = table.partition_columns};
  std::erase_if(rest.columns, [&](const Column& column) {
    return std::ranges::any_of(read.schema.fields(), [&](const Field& field) {
      return EqualsIgnoringCase(field.name, column.name);
    });
  });
  if (rest.columns.empty()) return avro;
  WEIR_ASSIGN_OR_RETURN(const std::string statement, CreateTable(rest, sql::kHive));
  WEIR_ASSIGN_OR_RETURN(const Document more,
                        ReadSchema(statement, {.format = SchemaFormat::kSql, .dialect = "hive"}));
  WEIR_ASSIGN_OR_RETURN(const Conversion written, WriteSchema(more.schema, SchemaFormat::kAvro));
  WEIR_ASSIGN_OR_RETURN(const Json added, ParseJson(written.text));
  Json record = read.source;
  Json fields = record["fields"];
  for (const Json& field : added["fields"].items()) fields.Push(field);
  record.Set("fields", std::move(fields));
  return ToPrettyJson(record);
}

Status ChooseSchema(const HiveTable& table, SourceObject& object, Scan& scan) {
  const auto choose = [&](SchemaFormat format, Result<std::string> text) -> Status {
    WEIR_ASSIGN_OR_RETURN(object.text, std::move(text));
    object.format = format;
    if (format == SchemaFormat::kSql) object.dialect = "hive";
    return {};
  };
  const Table& definition = table.definition;
  const bool is_delta = object.table_format == "DELTA";
  const bool lacks_columns = definition.columns.empty() || HasPlaceholder(table, is_delta);

  WEIR_ASSIGN_OR_RETURN(const Json spark, In(kSparkSchema, SparkSchemaOf(table.parameters)));
  const std::vector<Json>& fields = spark["fields"].items();
  const bool is_stand_in = is_delta && fields.size() == 1 &&
                           IsPlaceholder(fields[0]["name"].text(), HiveSpelling(fields[0]));
  if (!fields.empty() && !is_stand_in) {
    if (lacks_columns || AgreesWith(spark, definition)) {
      return choose(SchemaFormat::kSpark, ToPrettyJson(spark));
    }
    scan.Warn(Format("{}: Spark's schema differs from the columns, so the columns were taken",
                     SubjectOf(object.name)));
  }
  const bool is_registered = !table.registered_text.empty();
  if (is_registered && table.registered_format != SchemaFormat::kAvro) {
    return choose(table.registered_format, table.registered_text);
  }
  const std::string avro = is_registered ? table.registered_text : AvroLiteralOf(table);
  if (!avro.empty()) {
    return choose(SchemaFormat::kAvro, In("its Avro schema", WithPartitions(avro, definition)));
  }
  if (!lacks_columns) return choose(SchemaFormat::kSql, CreateTable(definition, sql::kHive));
  return Fail(ErrorKind::kUnsupported, "the catalog does not hold its columns{}",
              is_delta ? "; they are in its Delta log, so import the table's folder" : "");
}

}  // namespace

Result<SourceObject> Describe(const std::string& catalog, HiveTable table, Scan& scan) {
  Table& definition = table.definition;
  if (definition.comment.empty()) definition.comment = Parameter(table.parameters, "comment");
  SourceObject object{.name = {catalog, definition.name[0], definition.name[1]},
                      .table_type = TableTypeOf(table.type),
                      .table_format = TableFormatOf(table),
                      .location = table.location,
                      .description = MendUtf8(definition.comment),
                      .owner = MendUtf8(table.owner)};
  // Spark puts a dummy location on a table that Hive could not read.
  if (const std::string path = Parameter(table.serde_parameters, "path"); !path.empty()) {
    object.location = path;
  }
  constexpr int64_t kYear10000 = 253'402'300'800;
  const auto seconds = IntegerIn(Parameter(table.parameters, "transient_lastDdlTime"));
  if (seconds > 0 && seconds < kYear10000) object.modified_ms = *seconds * 1000;

  std::vector<std::string> partitions;
  partitions.reserve(definition.partition_columns.size());
  for (const Column& column : definition.partition_columns) partitions.push_back(column.name);
  object.details.Set("partitionColumns", NamesOrNull(partitions));
  object.details.Set("primaryKey", NamesOrNull(definition.primary_key));
  WEIR_RETURN_IF_ERROR(ChooseSchema(table, object, scan));
  return object;
}

}  // namespace weir::connectors::ddl
