#include "formats/bigquery/bigquery.h"
#include "formats/bigquery/names.h"
#include "formats/bigquery/scalars.h"
#include "formats/common/table_fit.h"
#include "schema/spelling.h"
#include "schema/walk.h"

namespace weir::bigquery {
namespace {

// BigQuery's limits.
constexpr size_t kMaxRecordDepth = 15;
constexpr size_t kMaxColumns = 10'000;
constexpr size_t kMaxDescription = 1'024;

constexpr TableTarget kTarget = {.format = "bigquery",
                                 .stand_in = StandIn,
                                 .ignores_case = true,
                                 .holds_scalar_defaults = true,
                                 .holds_member_lengths = true,
                                 .holds_element_lengths = true,
                                 .holds_member_tags = true,
                                 .holds_empty_structs = false,
                                 .holds_original_names = true,
                                 .legal_name = LegalName,
                                 .own_stand_in = StandIn};

bool IsRepeated(const Type& type) { return type.Is<ListType>() || type.Is<MapType>(); }

bool IsPolicyTag(std::string_view tag) {
  return tag.starts_with("projects/") && tag.contains("/policyTags/");
}

// `depth` counts the records around a column.
class Writer {
 public:
  Writer(bool is_own, Losses& losses) : is_own_(is_own), losses_(losses) {}

  Json WriteColumns(const StructType& members, const std::string& path, size_t depth) {
    Json columns = Json::Array();
    for (const Field& field : members.fields) {
      columns.Push(WriteColumn(field.name, field, SourcePath(path, field), depth));
    }
    return columns;
  }

  size_t columns() const { return columns_; }

 private:
  Json WriteColumn(const std::string& name, const Field& field, const std::string& path,
                   size_t depth) {
    ++columns_;
    Json column = Json::Object({{"name", name}});
    const auto* list = field.type->As<ListType>();
    if (list != nullptr) {
      WriteElement(list->element, ElementPath(path), depth, column);
    } else {
      WriteType(field, path, depth, column);
    }
    const bool repeats = list != nullptr || (field.type->Is<MapType>() && depth < kMaxRecordDepth);
    if (repeats && field.nullable) {
      losses_.NoPlace("nullable", path, "a null array, which it stores as an empty one");
    }
    if (list != nullptr) losses_.Length(path, field.constraints);
    column.Add("mode", repeats ? "REPEATED" : (field.nullable ? "NULLABLE" : "REQUIRED"));
    WriteDescription(field, path, column);
    WriteDefault(field, path, depth, column);
    WriteTags(field, path, column);
    for (const auto& [key, value] : field.attributes.members()) {
      if (key != kOriginalNameKey) column.Set(key, value);
    }
    return FieldsLast(column);
  }

  void WriteElement(const Field& element, const std::string& path, size_t depth, Json& column) {
    if (!IsRepeated(*element.type)) {
      if (element.nullable) losses_.NoPlace("nullable", path, "a null in an array");
      WriteType(element, path, depth, column);
    } else if (OpenRecord(path, depth, column)) {
      losses_.Add("type", path,
                  "BigQuery has no array of arrays or maps; each is written as a record's field, "
                  "named element");
      column.Add("fields", Json::Array({WriteColumn("element", element, path, depth + 1)}));
    }
  }

  // For any type but a list.
  void WriteType(const Field& field, const std::string& path, size_t depth, Json& column) {
    const Type& type = *field.type;
    if (const Json* element = type.attributes.Find("rangeElementType")) {
      column.Add("type", "RANGE");
      column.Add("rangeElementType", *element);
    } else if (!IsContainer(type)) {
      WriteScalar(type, is_own_ ? field.source_type : "", column);
    } else if (OpenRecord(path, depth, column)) {
      const auto* map = type.As<MapType>();
      column.Add("fields", map != nullptr ? WriteEntry(*map, path, depth + 1)
                                          : WriteColumns(*type.As<StructType>(), path, depth + 1));
    }
    if (field.constraints.max_length > 0 && (type.Is<StringType>() || type.Is<BinaryType>())) {
      column.Add("maxLength", std::to_string(*field.constraints.max_length));
    } else {
      losses_.Length(path, field.constraints);
    }
  }

  Json WriteEntry(const MapType& map, const std::string& path, size_t depth) {
    losses_.Add("type", path, "BigQuery has no map; written as an array of key and value");
    return Json::Array({WriteColumn("key", map.key, KeyPath(path), depth),
                        WriteColumn("value", map.value, ValuePath(path), depth)});
  }

  // False if the record would be too deep, and the column is JSON instead.
  bool OpenRecord(const std::string& path, size_t depth, Json& column) {
    const bool fits = depth < kMaxRecordDepth;
    column.Add("type", fits ? "RECORD" : "JSON");
    if (!fits) {
      losses_.Add("type", path,
                  Format("BigQuery nests at most {} records; written as JSON", kMaxRecordDepth));
    }
    return fits;
  }

  void WriteDescription(const Field& field, const std::string& path, Json& column) {
    std::string text = field.doc;
    if (const Json* original = field.attributes.Find(kOriginalNameKey)) {
      text += Format("{}Original name: {}", text.empty() ? "" : "\n", original->text());
      // Unless it was renamed just now, which is a loss already.
      if (field.aliases.empty()) losses_.Add("doc", path, "the original name is added to the doc");
    }
    if (text.empty()) return;
    const std::string kept = is_own_ ? text : FirstCharacters(text, kMaxDescription);
    if (kept != text) {
      losses_.NoPlace("doc", path,
                      Format("more than a doc's first {} characters", kMaxDescription));
    }
    column.Add("description", kept);
  }

  void WriteDefault(const Field& field, const std::string& path, size_t depth, Json& column) {
    if (!field.default_value) return;
    if (depth > 0 && !is_own_) {
      losses_.NoPlace("default", path, "a nested field's default " + ToJson(*field.default_value));
    } else {
      column.Add("defaultValueExpression", WriteLiteral(*field.type, *field.default_value));
    }
  }

  void WriteTags(const Field& field, const std::string& path, Json& column) {
    Json names = Json::Array();
    for (const std::string& tag : field.tags) {
      // A column takes one, and a record none.
      if (is_own_ || (IsPolicyTag(tag) && names.items().empty() && !HasAny(column, {"fields"}))) {
        names.Push(tag);
      } else {
        losses_.NoPlace("tags", path, "the tag " + tag);
      }
    }
    if (!names.items().empty()) column.Add("policyTags", Json::Object({{"names", names}}));
  }

  // So that a record's mode and description stand beside its name.
  static Json FieldsLast(const Json& column) {
    Json ordered = MembersExcept(column, {"fields"});
    if (const Json* fields = column.Find("fields")) ordered.Add("fields", *fields);
    return ordered;
  }

  bool is_own_;
  Losses& losses_;
  size_t columns_ = 0;
};

}  // namespace

Result<Conversion> Write(const Schema& schema) {
  Losses losses("BigQuery JSON");
  const bool is_own = schema.format == kTarget.format;
  TableTarget target = kTarget;
  if (is_own) target.legal_name = nullptr;  // its flexible names allow more
  WEIR_ASSIGN_OR_RETURN(const Field root, FitToTable(schema, target, losses));
  losses.Attributes("", root.attributes);
  Writer writer(is_own, losses);
  const Json columns = writer.WriteColumns(*root.type->As<StructType>(), "", 0);
  if (writer.columns() > kMaxColumns) {
    return Fail(ErrorKind::kLimit, "it has {} columns, more than BigQuery's limit of {}",
                writer.columns(), kMaxColumns);
  }
  return Conversion{ToPrettyJson(columns), std::move(losses).Take()};
}

}  // namespace weir::bigquery
