#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "base/text.h"
#include "formats/iceberg/iceberg.h"
#include "formats/iceberg/metadata.h"
#include "formats/iceberg/scalars.h"
#include "schema/spelling.h"

namespace weir::iceberg {
namespace {

using enum Json::Kind;

// The members that describe one field, element, key or value.
struct Keys {
  std::string_view type;
  std::string_view id;
  std::string_view required;  // empty for a map's key, which always is
};

constexpr Keys kMember = {"type", "id", "required"};
constexpr Keys kElement = {"element", "element-id", "element-required"};
constexpr Keys kKey = {"key", "key-id", ""};
constexpr Keys kValue = {"value", "value-id", "value-required"};

Status ReadDefault(const Json& member, const std::string& path, Field& field) {
  const Json& initial = member["initial-default"];
  if (!initial.is_null()) {
    field.default_value = ReadScalarValue(*field.type, initial);
    if (!field.default_value) {
      return InvalidField(initial, path, "the default {} is no {}", ToJson(initial),
                          field.source_type);
    }
  } else if (field.nullable) {
    field.default_value = Json();
  }
  if (member["write-default"] != initial)
    field.attributes.Add("write-default", member["write-default"]);
  return {};
}

class Reader {
 public:
  Result<Reading> Read(const Json& source) && {
    if (source["type"].text() != "struct") {
      return InvalidAt(source, "an Iceberg schema is an object whose 'type' is \"struct\"");
    }
    const Json& identifiers = source["identifier-field-ids"];
    for (const Json& id : identifiers.items()) {
      key_positions_.emplace(id.AsInt().value_or(-1), key_positions_.size() + 1);
    }
    WEIR_ASSIGN_OR_RETURN(TypePtr root, ReadType(source, "", 0));
    for (const Json& id : identifiers.items()) {
      if (!ids_.contains(id.AsInt().value_or(-1))) {
        return InvalidAt(id, "'identifier-field-ids' holds {}, which no field has", ToJson(id));
      }
    }
    return Reading{
        {.format = "iceberg", .root = {.type = std::move(root)}}, source, std::move(warnings_)};
  }

 private:
  Result<TypePtr> ReadType(const Json& json, const std::string& path, size_t depth) {
    WEIR_RETURN_IF_ERROR(ReadLimits::CheckDepth(depth, json));
    if (json.is_string()) return ReadScalarType(json, path);
    WEIR_ASSIGN_OR_RETURN(const Json* kind, Require(json, "type", path, kString));
    if (kind->text() == "struct") return ReadStruct(json, path, depth + 1);
    if (kind->text() == "list") {
      WEIR_ASSIGN_OR_RETURN(Field element, ReadField(json, kElement, ElementPath(path), depth + 1));
      return MakeType(ListType{std::move(element)});
    }
    if (kind->text() != "map") {
      return InvalidField(*kind, path, "expected struct, list or map, found '{}'", kind->text());
    }
    WEIR_ASSIGN_OR_RETURN(Field key, ReadField(json, kKey, KeyPath(path), depth + 1));
    WEIR_ASSIGN_OR_RETURN(Field value, ReadField(json, kValue, ValuePath(path), depth + 1));
    return MakeType(MapType{std::move(key), std::move(value)});
  }

  Result<TypePtr> ReadStruct(const Json& json, const std::string& path, size_t depth) {
    WEIR_ASSIGN_OR_RETURN(const Json* members, Require(json, "fields", path, kArray));
    StructType result;
    std::unordered_set<std::string_view> names;
    for (const Json& member : members->items()) {
      WEIR_ASSIGN_OR_RETURN(const Json* name, limits_.AdmitField(member, path, names));
      const std::string field_path = FieldPath(path, name->text());
      WEIR_ASSIGN_OR_RETURN(Field field, ReadField(member, kMember, field_path, depth));
      field.name = name->text();
      field.doc = member["doc"].text();
      field.attributes = MembersExcept(
          member, {"id", "name", "type", "required", "doc", "initial-default", "write-default"});
      WEIR_RETURN_IF_ERROR(ReadDefault(member, field_path, field));
      result.fields.push_back(std::move(field));
    }
    return MakeType(std::move(result));
  }

  Result<Field> ReadField(const Json& json, const Keys& keys, const std::string& path,
                          size_t depth) {
    WEIR_ASSIGN_OR_RETURN(const Json* type, Require(json, keys.type, path));
    Field field{.source_type = type->is_string() ? type->text() : (*type)["type"].text()};
    WEIR_RETURN_IF_ERROR(ReadId(json, keys.id, path, field));
    WEIR_ASSIGN_OR_RETURN(field.type, ReadType(*type, path, depth));
    if (keys.required.empty()) return field;
    WEIR_ASSIGN_OR_RETURN(const auto required, OptionalBool(json, keys.required, path));
    if (!required) {
      warnings_.push_back({"missing_nullability", path,
                           Format("'{}' is missing; taken as optional", keys.required)});
    }
    field.nullable = !required.value_or(false) || field.type->Is<NullType>();
    return field;
  }

  Status ReadId(const Json& json, std::string_view key, const std::string& path, Field& field) {
    if (json[key].is_null()) {
      warnings_.push_back({"missing_id", path, Format("'{}' is missing; read without an id", key)});
      return {};
    }
    field.id = json[key].AsInt();
    if (!field.id || !std::in_range<int32_t>(*field.id)) {
      return InvalidField(json[key], path, "'{}' must be a 32-bit integer", key);
    }
    if (!ids_.insert(*field.id).second) {
      return InvalidField(json[key], path, "the id {} is used twice", *field.id);
    }
    if (const auto position = key_positions_.find(*field.id); position != key_positions_.end()) {
      field.constraints.key_position = position->second;
    }
    return {};
  }

  ReadLimits limits_;
  std::unordered_set<int64_t> ids_;
  std::unordered_map<int64_t, int64_t> key_positions_;
  std::vector<Finding> warnings_;
};

}  // namespace

Result<Reading> Read(const Json& document) {
  const Json& metadata = document["metadata"].is_object() ? document["metadata"] : document;
  if (metadata.Find("format-version") == nullptr) return Reader().Read(document);
  WEIR_ASSIGN_OR_RETURN(const Json* source, CurrentSchema(metadata));
  WEIR_ASSIGN_OR_RETURN(Reading reading, Reader().Read(*source));
  std::string_view location = metadata["location"].text();
  if (location.ends_with('/')) location.remove_suffix(1);
  reading.schema.name = location.substr(location.rfind('/') + 1);
  reading.schema.root.doc = metadata["properties"]["comment"].text();
  return reading;
}

}  // namespace weir::iceberg
