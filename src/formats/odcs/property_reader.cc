#include "formats/odcs/property_reader.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/limits.h"
#include "formats/common/reading.h"
#include "formats/common/table_fit.h"
#include "formats/odcs/declaration.h"
#include "formats/odcs/extras.h"
#include "formats/odcs/options.h"
#include "formats/odcs/physical_type.h"
#include "schema/spelling.h"

namespace weir::odcs {
namespace {

using enum Json::Kind;

bool IsSet(const Json& property, std::string_view flag) { return property[flag].AsBool() == true; }

// A string that one of its quality rules limits to a list.
void ReadEnum(Field& field) {
  std::optional<std::vector<std::string>> symbols = ValidStrings(field.attributes["quality"]);
  if (!symbols || !field.type->Is<StringType>()) return;
  RemoveItem(field.attributes, "quality", OnlyValues(StringList(*symbols)));
  field.type = MakeType(EnumType{*std::move(symbols)});
}

void ReadCustom(const Json& property, const Declaration& declared, Field& field) {
  const auto take = [&](std::string_view name) {
    RemoveItem(field.attributes, "customProperties",
               CustomProperty(name, *FindCustom(property, name)));
  };
  if (declared.precision) take("precision");
  if (declared.scale) take("scale");
  if (const Json* name = FindCustom(property, "originalName"); name && name->is_string()) {
    field.attributes.Set(kOriginalNameKey, *name);
    take("originalName");
  }
  const Json* value = FindCustom(property, "default");
  if (value != nullptr && IsScalarValue(*field.type, *value)) {
    field.default_value = *value;
    take("default");
  }
}

// An id that is a number is a table's field id.
void ReadId(Field& field) {
  const std::string text = field.attributes["id"].text();
  field.id = Json::Number(text).AsInt();
  if (field.id && std::to_string(*field.id) != text) field.id.reset();
  if (field.id) field.attributes = MembersExcept(field.attributes, {"id"});
}

// Parts of the key that have no position follow those that have.
void NumberKeyParts(std::vector<Field>& fields) {
  int64_t last = 0;
  for (const Field& field : fields)
    last = std::max(last, field.constraints.key_position.value_or(0));
  for (Field& field : fields) {
    if (field.constraints.key_position == 0) field.constraints.key_position = ++last;
  }
}

}  // namespace

Result<StructType> PropertyReader::ReadMembers(const Json& holder, const std::string& path,
                                               size_t depth) {
  std::set<std::string_view> required;
  for (const Json& name : holder["logicalTypeOptions"]["required"].items()) {
    required.insert(name.text());
  }
  StructType result;
  std::set<std::string_view> columns;
  for (const Json& property : holder["properties"].items()) {
    WEIR_RETURN_IF_ERROR(Require(property, "name", path));
    const std::string& name = property["name"].text();
    if (name.empty()) return InvalidField(property, path, "a property's 'name' must be text");
    const std::string& physical = property["physicalName"].text();
    const std::string& column = physical.empty() ? name : physical;
    const std::string field_path = FieldPath(path, column);
    if (!columns.insert(column).second) {
      return InvalidField(property, field_path, "the name is used twice");
    }
    WEIR_ASSIGN_OR_RETURN(Field field, ReadProperty(property, field_path, depth + 1));
    field.name = column;
    if (column != name) field.attributes.Set(kLogicalNameKey, name);
    if (required.erase(name) > 0) field.nullable = false;
    if (field.nullable && !field.default_value) field.default_value = Json();
    result.fields.push_back(std::move(field));
  }
  if (!required.empty()) {
    return InvalidField(holder["logicalTypeOptions"]["required"], path,
                        "'required' names '{}', which is not a property here", *required.begin());
  }
  NumberKeyParts(result.fields);
  return result;
}

Result<Field> PropertyReader::ReadProperty(const Json& property, const std::string& path,
                                           size_t depth) {
  WEIR_RETURN_IF_ERROR(ReadLimits::CheckDepth(depth, property));
  if (++count_ > kMaxFields) {
    return Fail(ErrorKind::kLimit, "{}more fields than the limit of {}", Place(property, ""),
                kMaxFields);
  }
  WEIR_RETURN_IF_ERROR(CheckKinds(property, path));
  WEIR_ASSIGN_OR_RETURN(Declaration declared, ReadDeclaration(property, path));
  if (!has_timestamps_ && declared.logical == "date") {
    const std::optional<Field> physical = ReadPhysicalType(declared.physical);
    if (physical && physical->type->Is<TimestampType>()) declared.logical = "timestamp";
  }
  WEIR_ASSIGN_OR_RETURN(TypePtr contents, ReadContents(property, path, depth));
  if (!contents && declared.logical.empty() && !ReadPhysicalType(declared.physical)) {
    warnings_.push_back({"missing_type", path, "it has no type that Weir knows; read as variant"});
  }
  Field field = contents ? Field{.type = std::move(contents)} : DeclaredField(declared);
  field.source_type = Spell(declared);
  field.nullable = !IsSet(property, "required") && !IsSet(property, "primaryKey");
  field.doc = property["description"].text();
  field.tags = ReadTags(property);
  field.constraints.unique = IsSet(property, "unique");
  if (IsSet(property, "primaryKey")) {
    field.constraints.key_position = AsCount(property["primaryKeyPosition"]).value_or(0);
  }
  field.attributes = ReadExtras(property, path, warnings_);
  ReadEnum(field);
  WEIR_RETURN_IF_ERROR(ReadOptions(property["logicalTypeOptions"], declared, path, field));
  if (HasAny(field.attributes[kOptionsKey],
             {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"})) {
    warnings_.push_back({"unread_bound", path,
                         "a bound is a second one, or no number or ISO 8601 time in UTC; it is "
                         "kept only in contracts"});
  }
  ReadCustom(property, declared, field);
  ReadId(field);
  ReadReference(field);
  return field;
}

Result<TypePtr> PropertyReader::ReadContents(const Json& property, const std::string& path,
                                             size_t depth) {
  if (const Json& items = property["items"]; items.is_object()) {
    WEIR_ASSIGN_OR_RETURN(Field element, ReadProperty(items, ElementPath(path), depth + 1));
    return MakeType(ListType{std::move(element)});
  }
  if (const Json& map = property["map"]; map.is_object()) {
    WEIR_ASSIGN_OR_RETURN(Field key, ReadProperty(map["key"], KeyPath(path), depth + 1));
    WEIR_ASSIGN_OR_RETURN(Field value, ReadProperty(map["value"], ValuePath(path), depth + 1));
    key.nullable = false;
    return MakeType(MapType{std::move(key), std::move(value)});
  }
  const Json& members = property["properties"];
  const bool is_empty_struct = members.is_array() && property["logicalType"] == "object" &&
                               !HasAny(property, {"physicalType", "logicalTypeOptions"});
  if (members.items().empty() && !is_empty_struct) return nullptr;
  WEIR_ASSIGN_OR_RETURN(StructType result, ReadMembers(property, path, depth));
  return MakeType(std::move(result));
}

void PropertyReader::ReadReference(Field& field) const {
  const std::vector<Json>& all = field.attributes["relationships"].items();
  if (all.empty()) return;
  field.constraints.references = relationships_.Target(all[0]).value_or("");
  if (all.size() == 1 && relationships_.PlainTarget(all[0])) {
    field.attributes = MembersExcept(field.attributes, {"relationships"});
  }
}

Status CheckKinds(const Json& mapping, std::string_view path) {
  constexpr std::pair<std::string_view, Json::Kind> kKinds[] = {
      {"required", kBool},       {"unique", kBool},
      {"primaryKey", kBool},     {"properties", kArray},
      {"tags", kArray},          {"quality", kArray},
      {"relationships", kArray}, {"customProperties", kArray},
      {"enum", kArray},          {"items", kObject},
      {"map", kObject},          {"logicalTypeOptions", kObject}};
  for (const auto& [key, kind] : kKinds) {
    if (!mapping[key].is_null()) WEIR_RETURN_IF_ERROR(Require(mapping, key, path, kind));
  }
  return {};
}

std::vector<std::string> ReadTags(const Json& mapping) {
  std::vector<std::string> tags;
  for (const Json& tag : mapping["tags"].items()) {
    tags.push_back(tag.is_string() ? tag.text() : ToJson(tag));
  }
  return tags;
}

}  // namespace weir::odcs
