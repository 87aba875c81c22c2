#include "formats/odcs/property_writer.h"

#include <algorithm>
#include <utility>

#include "formats/common/reading.h"
#include "formats/common/table_fit.h"
#include "formats/odcs/extras.h"
#include "formats/odcs/options.h"
#include "formats/odcs/physical_type.h"
#include "formats/spark/writer.h"
#include "schema/spelling.h"
#include "schema/walk.h"

namespace weir::odcs {
namespace {

// Whether a type's name in SQL says all that there is to say of it.
bool NameSaysAll(const Field& field) {
  const Type& type = *field.type;
  if (!field.doc.empty() || !field.tags.empty() || field.constraints != Constraints() || field.id ||
      field.default_value || !field.attributes.members().empty()) {
    return false;
  }
  const auto says_all = [](const Field& inner) { return inner.nullable && NameSaysAll(inner); };
  if (const auto* members = type.As<StructType>()) {
    return std::ranges::all_of(members->fields, says_all);
  }
  if (const auto* list = type.As<ListType>()) return says_all(list->element);
  if (const auto* map = type.As<MapType>()) return NameSaysAll(map->key) && says_all(map->value);
  const std::optional<Field> read = ReadPhysicalType(spark::SqlTypeName(type));
  return read && DetailedTypeName(*read->type) == DetailedTypeName(type);
}

bool IsReadAs(const Declaration& declared, const Type& type) {
  const TypePtr read = DeclaredField(declared).type;
  if (type.Is<EnumType>()) return read->Is<StringType>();
  return DetailedTypeName(*read) == DetailedTypeName(type);
}

void WriteCustom(const Field& field, const Declaration& declared, Json& property) {
  const auto add = [&](std::string_view name, Json value) {
    // An entry that has a description or the like is among the attributes.
    if (FindCustom(field.attributes, name) != nullptr) return;
    AppendItem(property, "customProperties", CustomProperty(name, std::move(value)));
  };
  if (declared.precision) add("precision", *declared.precision);
  if (declared.scale) add("scale", *declared.scale);
  if (field.default_value) add("default", *field.default_value);
}

}  // namespace

Json PropertyWriter::WriteMembers(const StructType& members, const std::string& path) {
  Json properties = Json::Array();
  for (const Field& field : members.fields) {
    const Json* logical = field.attributes.Find(kLogicalNameKey);
    Json names = Json::Object({{"name", logical != nullptr ? *logical : field.name}});
    if (logical != nullptr) names.Add("physicalName", field.name);
    properties.Push(WriteProperty(field, SourcePath(path, field), std::move(names)));
  }
  return properties;
}

Json PropertyWriter::WriteProperty(const Field& field, const std::string& path, Json property) {
  if (field.id) property.Add("id", std::to_string(*field.id));
  Declaration declared = DeclarationOf(field);
  if (!IsContainer(*field.type) && !IsReadAs(declared, *field.type)) {
    losses_.Replaced(path, *field.type, *DeclaredField(declared).type);
  }
  Json options = WriteOptionsOf(field, is_own_, path, declared, losses_);
  if (field.constraints.padded && !DeclaredField(declared).constraints.padded) {
    losses_.NoPlace("length", path, "the padding of this type");
  }
  if (!declared.logical.empty()) property.Add("logicalType", declared.logical);
  if (!declared.physical.empty()) property.Add("physicalType", declared.physical);
  if (!options.members().empty()) property.Add("logicalTypeOptions", std::move(options));
  if (!field.doc.empty()) property.Add("description", field.doc);
  if (!field.nullable) property.Add("required", true);
  WriteKeys(field, path, property);
  if (!field.tags.empty()) property.Add("tags", StringList(field.tags));
  if (const auto* choice = field.type->As<EnumType>()) {
    if (ValidStrings(field.attributes["quality"]) != choice->symbols) {
      AppendItem(property, "quality", OnlyValues(StringList(choice->symbols)));
    }
    if (choice->fallback)
      losses_.NoPlace("default", path, "the enum's default " + *choice->fallback);
  }
  WriteCustom(field, declared, property);
  WriteExtras(field.attributes, path, losses_, property);
  WriteContents(*field.type, path, property);
  return property;
}

Declaration PropertyWriter::DeclarationOf(const Field& field) const {
  Declaration exact = Declare(field);
  if (!is_own_) return exact;
  Declaration given = ParseSpelling(field.source_type);
  if (field.type->Is<MapType>()) {
    if (!given.logical.empty()) exact.logical = "object";
  } else if (IsContainer(*field.type)) {
    exact.physical = given.physical;
  } else if (given.logical != "map" && given.logical != "vector" && IsReadAs(given, *field.type)) {
    return given;
  }
  return exact;
}

void PropertyWriter::WriteKeys(const Field& field, const std::string& path, Json& property) {
  const Constraints& constraints = field.constraints;
  // A contract that compares these cannot be run.
  const bool compares = is_own_ || !(field.type->Is<MapType>() || field.type->Is<VariantType>());
  if (constraints.key_position) {
    property.Add("primaryKey", true);
    property.Add("primaryKeyPosition", *constraints.key_position);
    if (field.nullable) losses_.NoPlace("nullable", path, "a null in the primary key");
  }
  Constraints lost;
  if (constraints.unique && compares) property.Add("unique", true);
  lost.unique = constraints.unique && !compares;
  if (!constraints.references.empty() && !HasAny(field.attributes, {"relationships"})) {
    if (const auto written = relationships_.Write(constraints.references, table_);
        written && compares) {
      AppendItem(property, "relationships", *written);
    } else {
      lost.references = constraints.references;
    }
  }
  losses_.Rules(path, lost);
}

void PropertyWriter::WriteContents(const Type& type, const std::string& path, Json& property) {
  if (const auto* members = type.As<StructType>()) {
    property.Add("properties", WriteMembers(*members, path));
  } else if (const auto* list = type.As<ListType>()) {
    Json items = WriteProperty(list->element, ElementPath(path), Json::Object());
    if (!items.members().empty()) property.Add("items", std::move(items));
  } else if (const auto* map = type.As<MapType>()) {
    if (NameSaysAll(map->key) && map->value.nullable && NameSaysAll(map->value)) return;
    losses_.NoPlace("map", path,
                    "what a map requires or says of its keys and values, but their types in Spark");
  }
}

}  // namespace weir::odcs
