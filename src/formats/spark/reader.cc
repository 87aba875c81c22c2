#include "formats/spark/reader.h"

#include <algorithm>
#include <array>
#include <map>
#include <span>
#include <unordered_set>

#include "base/text.h"
#include "schema/spelling.h"

namespace weir::spark {
namespace {

using enum Json::Kind;

const std::map<std::string_view, TypePtr>& PlainTypes() {
  static const std::map<std::string_view, TypePtr> kTypes = {
      {"void", MakeType(NullType{})},
      {"null", MakeType(NullType{})},
      {"boolean", MakeType(BooleanType{})},
      {"byte", MakeType(IntegerType{8})},
      {"short", MakeType(IntegerType{16})},
      {"integer", MakeType(IntegerType{32})},
      {"long", MakeType(IntegerType{64})},
      {"float", MakeType(FloatType{32})},
      {"double", MakeType(FloatType{64})},
      {"decimal", MakeType(DecimalType{10, 0})},
      {"string", MakeType(StringType{})},
      {"binary", MakeType(BinaryType{})},
      {"date", MakeType(DateType{})},
      {"timestamp", MakeType(TimestampType{})},
      {"timestamp_ltz", MakeType(TimestampType{})},
      {"timestamp_ntz", MakeType(TimestampType{.is_instant = false})},
      {"interval", MakeType(IntervalType{})},
      {"variant", MakeType(VariantType{})}};
  return kTypes;
}

// Whether `text` is "char(n)" or "varchar(n)".
bool ReadLength(std::string_view text, Constraints& constraints) {
  const bool padded = text.starts_with("char");
  const std::vector<int> length = TypeArguments(text, padded ? "char" : "varchar");
  if (length.size() != 1) return false;
  constraints.max_length = length[0];
  constraints.padded = padded;
  return true;
}

Result<TypePtr> ReadTypeName(const Json& json, const std::string& path, Constraints& constraints) {
  const std::string_view name = json.text();
  if (const auto plain = PlainTypes().find(name); plain != PlainTypes().end()) return plain->second;
  if (ReadLength(name, constraints)) return PlainTypes().at("string");
  if (const std::vector<int> digits = TypeArguments(name, "decimal"); digits.size() == 2) {
    return TableDecimal(digits[0], digits[1], json, path);
  }
  if (const std::vector<int> digits = TypeArguments(name, "time"); digits.size() == 1) {
    using enum TimeUnit;
    return MakeType(TimeType{digits[0] > 6 ? kNanos : digits[0] > 3 ? kMicros : kMillis});
  }
  if (name.starts_with("interval ") && IsIntervalRange(name.substr(9))) {
    return MakeType(IntervalType{std::string(name.substr(9))});
  }
  if (name.starts_with("string collate ")) {
    return MakeType(
        Type{.shape = StringType{}, .attributes = Json::Object({{"collation", name.substr(15)}})});
  }
  if (const auto geometry = ParseGeometry(name)) return MakeType(*geometry);
  return UnknownType("Spark", json, path, PlainTypes());
}

void ReadMetadata(const Json& metadata, Field& field) {
  for (const auto& [key, value] : metadata.members()) {
    if (key == "comment" && value.is_string()) {
      field.doc = value.text();
    } else if (key == kParquetIdKey && value.AsInt()) {
      field.id = value.AsInt();
    } else if (key == kTagsKey && !value.items().empty() &&
               std::ranges::all_of(value.items(), &Json::is_string)) {
      for (const Json& tag : value.items()) field.tags.push_back(tag.text());
    } else if (key == kCharVarcharKey && field.type->Is<StringType>() &&
               ReadLength(value.text(), field.constraints)) {
      field.source_type = value.text();
    } else {
      field.attributes.Add(key, value);
    }
  }
  if (const auto id = metadata[kColumnMappingIdKey].AsInt()) field.id = id;
}

class StructReader {
 public:
  Result<Reading> Read(Json source) && {
    if (source["type"].text() != "struct") {
      return InvalidAt(source, "a Spark schema is an object whose 'type' is \"struct\"");
    }
    WEIR_ASSIGN_OR_RETURN(Field root, ReadType(source, "", 0));
    return Reading{
        {.format = "spark", .root = std::move(root)}, std::move(source), std::move(warnings_)};
  }

 private:
  Result<Field> ReadType(const Json& json, const std::string& path, size_t depth) {
    WEIR_RETURN_IF_ERROR(ReadLimits::CheckDepth(depth, json));
    Field field{.source_type = json.is_string() ? json.text() : json["type"].text()};
    if (json.is_string()) {
      WEIR_ASSIGN_OR_RETURN(field.type, ReadTypeName(json, path, field.constraints));
    } else if (field.source_type == "udt") {
      warnings_.push_back(
          {"user_defined_type", path, "a user-defined type is read as its sqlType"});
      WEIR_ASSIGN_OR_RETURN(const Json* stored, Require(json, "sqlType", path));
      return ReadType(*stored, path, depth + 1);
    } else {
      WEIR_ASSIGN_OR_RETURN(field.type, ReadNested(json, path, depth + 1));
    }
    return field;
  }

  Result<TypePtr> ReadNested(const Json& json, const std::string& path, size_t depth) {
    WEIR_ASSIGN_OR_RETURN(const Json* kind, Require(json, "type", path, kString));
    if (kind->text() == "struct") return ReadStruct(json, path, depth);
    if (kind->text() == "array") {
      WEIR_ASSIGN_OR_RETURN(
          Field element, ReadChild(json, "elementType", "containsNull", ElementPath(path), depth));
      return MakeType(ListType{std::move(element)});
    }
    if (kind->text() != "map") {
      return InvalidField(*kind, path, "expected struct, array or map, found '{}'", kind->text());
    }
    WEIR_ASSIGN_OR_RETURN(Field key, ReadChild(json, "keyType", "", KeyPath(path), depth));
    WEIR_ASSIGN_OR_RETURN(
        Field value, ReadChild(json, "valueType", "valueContainsNull", ValuePath(path), depth));
    return MakeType(MapType{std::move(key), std::move(value)});
  }

  // A map's key has no `nullable_key`.
  Result<Field> ReadChild(const Json& parent, std::string_view type_key,
                          std::string_view nullable_key, const std::string& path, size_t depth) {
    WEIR_ASSIGN_OR_RETURN(const Json* type, Require(parent, type_key, path));
    WEIR_ASSIGN_OR_RETURN(Field field, ReadType(*type, path, depth));
    if (nullable_key.empty()) return field;
    WEIR_ASSIGN_OR_RETURN(const auto nullable, OptionalBool(parent, nullable_key, path));
    if (!nullable) {
      warnings_.push_back({"missing_nullability", path,
                           Format("'{}' is missing; taken as nullable", nullable_key)});
    }
    field.nullable = nullable.value_or(true) || field.type->Is<NullType>();
    return field;
  }

  Result<TypePtr> ReadStruct(const Json& json, const std::string& path, size_t depth) {
    WEIR_ASSIGN_OR_RETURN(const Json* members, Require(json, "fields", path, kArray));
    StructType result;
    std::unordered_set<std::string_view> names;
    for (const Json& member : members->items()) {
      WEIR_ASSIGN_OR_RETURN(const Json* name, limits_.AdmitField(member, path, names));
      const std::string field_path = FieldPath(path, name->text());
      WEIR_ASSIGN_OR_RETURN(Field field, ReadChild(member, "type", "nullable", field_path, depth));
      field.name = name->text();
      if (field.nullable) field.default_value = Json();
      if (!member["metadata"].is_null()) {
        WEIR_RETURN_IF_ERROR(Require(member, "metadata", field_path, kObject));
      }
      ReadMetadata(member["metadata"], field);
      result.fields.push_back(std::move(field));
    }
    return MakeType(std::move(result));
  }

  ReadLimits limits_;
  std::vector<Finding> warnings_;
};

// JSON inside a JSON string.
Result<Json> ParseEmbedded(const Json& holder, std::string_view key, const std::string& path) {
  WEIR_ASSIGN_OR_RETURN(const Json* text, Require(holder, key, path, kString));
  return In(Place(*text, path) + std::string(key), ParseJson(text->text()));
}

Result<Reading> ReadCommit(std::span<const Json> actions) {
  const Json* metadata = nullptr;
  for (const Json& action : actions) {
    if (action["metaData"].is_object()) metadata = &action["metaData"];
  }
  if (metadata == nullptr) {
    return Invalid("this Delta commit has no metaData action, and so no schema");
  }
  WEIR_ASSIGN_OR_RETURN(Json source, ParseEmbedded(*metadata, "schemaString", ""));
  WEIR_ASSIGN_OR_RETURN(Reading reading, In(Place(*metadata, "") + "schemaString",
                                            StructReader().Read(std::move(source))));
  reading.schema.name = (*metadata)["name"].text();
  reading.schema.root.doc = (*metadata)["description"].text();
  return reading;
}

Result<Reading> ReadUnityTable(const Json& table) {
  WEIR_ASSIGN_OR_RETURN(const Json* columns, Require(table, "columns", "", kArray));
  Json fields = Json::Array();
  for (const Json& column : columns->items()) {
    WEIR_ASSIGN_OR_RETURN(Json field,
                          ParseEmbedded(column, "type_json", FieldPath("", column["name"].text())));
    if (field.is_object() && !column["comment"].text().empty()) {
      Json metadata = MembersExcept(field["metadata"], {});
      metadata.Set("comment", column["comment"]);
      field.Set("metadata", std::move(metadata));
    }
    fields.Push(std::move(field));
  }
  Json source = Json::Object({{"type", "struct"}, {"fields", std::move(fields)}});
  WEIR_ASSIGN_OR_RETURN(Reading reading, In("type_json", StructReader().Read(std::move(source))));
  std::vector<std::string> parts;
  for (const std::string_view key : {"catalog_name", "schema_name", "name"}) {
    if (table[key].is_string()) parts.push_back(table[key].text());
  }
  reading.schema.name = Join(parts, ".");
  reading.schema.root.doc = table["comment"].text();
  return reading;
}

}  // namespace

Result<Schema> ReadStructType(std::string_view text) {
  WEIR_ASSIGN_OR_RETURN(Json source, ParseJson(text));
  WEIR_ASSIGN_OR_RETURN(Reading reading, StructReader().Read(std::move(source)));
  return std::move(reading.schema);
}

Result<Reading> Read(const Json& document) {
  if (document.is_array()) return ReadCommit(document.items());
  if (document.Find("columns") != nullptr) return ReadUnityTable(document);
  if (IsDeltaAction(document)) return ReadCommit({&document, 1});
  return StructReader().Read(document);
}

bool IsIntervalRange(std::string_view range) {
  constexpr std::array<std::string_view, 13> kRanges = {
      "year",           "month",          "year to month",   "day",           "hour",
      "minute",         "second",         "day to hour",     "day to minute", "day to second",
      "hour to minute", "hour to second", "minute to second"};
  return std::ranges::contains(kRanges, range);
}

bool IsDeltaAction(const Json& json) {
  constexpr std::array<std::string_view, 8> kActions = {
      "commitInfo", "protocol", "metaData", "add", "remove", "txn", "cdc", "domainMetadata"};
  return std::ranges::any_of(kActions, [&](std::string_view key) { return json[key].is_object(); });
}

}  // namespace weir::spark
