#include "formats/spark/writer.h"

#include <algorithm>
#include <map>
#include <utility>

#include "base/text.h"
#include "formats/spark/reader.h"
#include "schema/spelling.h"
#include "schema/values.h"

namespace weir::spark {
namespace {

// For what Spark has no name for.
std::optional<Shape> OwnStandIn(const Type& type) {
  if (type.Is<UuidType>() || type.Is<EnumType>()) return StringType{};
  if (type.Is<FixedType>()) return BinaryType{};
  if (const auto* integer = type.As<IntegerType>(); integer != nullptr && !integer->is_signed) {
    return integer->bits == 8 ? IntegerType{16} : WidenInteger(*integer);
  }
  if (const auto* decimal = type.As<DecimalType>()) return DecimalStandIn(*decimal);
  if (const auto* stamp = type.As<TimestampType>();
      stamp != nullptr && stamp->unit != TimeUnit::kMicros) {
    return TimestampType{.is_instant = stamp->is_instant};
  }
  return std::nullopt;
}

// Spark has names for times, intervals and geometries, but Delta tables cannot count on them.
std::optional<Shape> StandIn(const Type& type) {
  if (type.Is<GeometryType>()) return BinaryType{};
  if (type.Is<TimeType>()) return IntegerType{64};
  if (const auto* interval = type.As<IntervalType>();
      interval != nullptr && !IsIntervalRange(interval->range)) {
    return BinaryType{};
  }
  return OwnStandIn(type);
}

// As a Delta table without column mapping needs it.
std::string LegalName(const std::string& name) {
  std::string legal = name.empty() ? "_" : name;
  std::ranges::replace_if(
      legal, [](char c) { return std::string_view(" ,;{}()\n\t=").contains(c); }, '_');
  return legal;
}

constexpr TableTarget kTarget = {.format = "spark",
                                 .stand_in = StandIn,
                                 .ignores_case = true,
                                 .holds_member_ids = true,
                                 .holds_member_lengths = true,
                                 .holds_padding = true,
                                 .holds_member_tags = true,
                                 .holds_binary_lengths = false,
                                 .holds_empty_structs = false,
                                 .holds_original_names = true,
                                 .legal_name = LegalName,
                                 .own_stand_in = OwnStandIn};

struct Spelling {
  std::string json;
  std::string sql;
};

Spelling ScalarName(const Type& type) {
  static const std::map<std::string_view, Spelling> kOwnNames = {
      {"null", {"void", "void"}},
      {"int8", {"byte", "tinyint"}},
      {"int16", {"short", "smallint"}},
      {"int32", {"integer", "int"}},
      {"int64", {"long", "bigint"}},
      {"float32", {"float", "float"}},
      {"float64", {"double", "double"}},
      {"timestamptz", {"timestamp", "timestamp"}},
      {"timestamp", {"timestamp_ntz", "timestamp_ntz"}}};
  std::string name = TypeName(type);
  if (const auto own = kOwnNames.find(name); own != kOwnNames.end()) return own->second;
  if (const auto* interval = type.As<IntervalType>()) name = Trim("interval " + interval->range);
  if (const auto* geometry = type.As<GeometryType>()) name = GeometryName(*geometry);
  if (const auto* time = type.As<TimeType>()) name = Format("time({})", FractionDigits(time->unit));
  if (const Json* collation = type.attributes.Find("collation"))
    name += " collate " + collation->text();
  return {name, name};
}

Json Metadata(const Field& field, const std::string& path, Losses& losses) {
  Json metadata = field.attributes;
  if (!field.doc.empty()) metadata.Set("comment", field.doc);
  if (field.id && metadata.Find(kColumnMappingIdKey) == nullptr)
    metadata.Set(kParquetIdKey, *field.id);
  if (!field.tags.empty()) metadata.Set(kTagsKey, StringList(field.tags));
  if (const auto length = field.constraints.max_length; !std::in_range<int>(length.value_or(0))) {
    losses.Length(path, field.constraints);
  } else if (length) {
    metadata.Set(kCharVarcharKey,
                 Format("{}char({})", field.constraints.padded ? "" : "var", *length));
  }
  return metadata;
}

Json WriteType(const Type& type, const std::string& path, Losses& losses) {
  Json json = Json::Object();
  if (const auto* members = type.As<StructType>()) {
    Json fields = Json::Array();
    for (const Field& field : members->fields) {
      const std::string field_path = SourcePath(path, field);
      Json member = Json::Object({{"name", field.name}});
      member.Add("type", WriteType(*field.type, field_path, losses));
      member.Add("nullable", field.nullable);
      member.Add("metadata", Metadata(field, field_path, losses));
      fields.Push(std::move(member));
    }
    json.Add("type", "struct");
    json.Add("fields", std::move(fields));
  } else if (const auto* list = type.As<ListType>()) {
    json.Add("type", "array");
    json.Add("elementType", WriteType(*list->element.type, ElementPath(path), losses));
    json.Add("containsNull", list->element.nullable);
  } else if (const auto* map = type.As<MapType>()) {
    json.Add("type", "map");
    json.Add("keyType", WriteType(*map->key.type, KeyPath(path), losses));
    json.Add("valueType", WriteType(*map->value.type, ValuePath(path), losses));
    json.Add("valueContainsNull", map->value.nullable);
  } else {
    return ScalarName(type).json;
  }
  return json;
}

std::string SqlIdentifier(const std::string& name) {
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  if (!name.empty() && std::ranges::all_of(name, is_plain)) return name;
  std::string quoted = "`";
  for (char c : name) quoted.append(c == '`' ? 2 : 1, c);
  return quoted + '`';
}

}  // namespace

Result<Conversion> Write(const Schema& schema) {
  Losses losses("Delta");
  TableTarget target = kTarget;
  if (schema.format == target.format) {  // Spark took these, and a table may have column mapping
    target.holds_empty_structs = true;
    target.legal_name = nullptr;
  }
  WEIR_ASSIGN_OR_RETURN(const Field root, FitToTable(schema, target, losses));
  std::string text = ToPrettyJson(WriteType(*root.type, "", losses));
  return Conversion{std::move(text), std::move(losses).Take()};
}

std::string SqlTypeName(const Type& type) {
  if (const auto* list = type.As<ListType>()) {
    return Format("array<{}>", SqlTypeName(*list->element.type));
  }
  if (const auto* map = type.As<MapType>()) {
    return Format("map<{},{}>", SqlTypeName(*map->key.type), SqlTypeName(*map->value.type));
  }
  const auto* members = type.As<StructType>();
  if (members == nullptr) {
    const bool has_name = type.Is<TimeType>() || type.Is<IntervalType>() || type.Is<GeometryType>();
    return ScalarName({.shape = has_name ? type.shape : StandIn(type).value_or(type.shape)}).sql;
  }
  std::vector<std::string> fields;
  fields.reserve(members->fields.size());
  for (const Field& field : members->fields) {
    fields.push_back(SqlIdentifier(field.name) + ":" + SqlTypeName(*field.type));
  }
  return Format("struct<{}>", Join(fields, ","));
}

}  // namespace weir::spark
