#include "formats/odcs/writer.h"

#include <algorithm>

#include "base/yaml.h"
#include "formats/common/table_fit.h"
#include "formats/spark/writer.h"
#include "schema/spelling.h"

namespace weir::odcs {
namespace {

std::optional<Shape> StandIn(const Type& type) {
  if (type.Is<FixedType>()) return BinaryType{};
  if (const auto* time = type.As<TimeType>(); time != nullptr && time->unit != TimeUnit::kMicros) {
    return TimeType{};
  }
  if (const auto* stamp = type.As<TimestampType>();
      stamp != nullptr && stamp->unit != TimeUnit::kMicros) {
    return TimestampType{.is_instant = stamp->is_instant};
  }
  return std::nullopt;
}

constexpr TableTarget kTarget = {.format = "odcs",
                                 .stand_in = StandIn,
                                 .ignores_case = true,
                                 .holds_keys = true,
                                 .holds_member_lengths = true,
                                 .holds_element_lengths = true,
                                 .holds_tags = true,
                                 .holds_all_docs = true};

// Empty where ODCS 3.1 has none.
std::string_view LogicalType(const Type& type) {
  if (type.Is<StringType>() || type.Is<UuidType>() || type.Is<EnumType>()) return "string";
  if (type.Is<IntegerType>()) return "integer";
  if (type.Is<FloatType>() || type.Is<DecimalType>()) return "number";
  if (type.Is<BooleanType>()) return "boolean";
  if (type.Is<DateType>()) return "date";
  if (type.Is<TimeType>()) return "time";
  if (type.Is<TimestampType>()) return "timestamp";
  if (type.Is<StructType>()) return "object";
  return type.Is<ListType>() ? "array" : "";
}

Json LogicalTypeOptions(const Field& field) {
  const Type& type = *field.type;
  Json options = Json::Object();
  if (const auto* integer = type.As<IntegerType>()) {
    options.Add("format", Format("{}{}", integer->is_signed ? 'i' : 'u', integer->bits));
  }
  if (const auto* real = type.As<FloatType>()) options.Add("format", Format("f{}", real->bits));
  if (type.Is<UuidType>()) options.Add("format", "uuid");
  if (const auto* stamp = type.As<TimestampType>()) options.Add("timezone", stamp->is_instant);
  if (const auto length = field.constraints.max_length) options.Add("maxLength", *length);
  return options;
}

Json CustomProperty(std::string_view name, int value) {
  return Json::Object({{"property", name}, {"value", value}});
}

Json OnlySymbols(const EnumType& symbols) {
  return Json::Object({{"metric", "invalidValues"},
                       {"arguments", Json::Object({{"validValues", StringList(symbols.symbols)}})},
                       {"mustBe", 0}});
}

// Whether a type's name in SQL says all that there is to say of it.
bool NameSaysAll(const Field& field) {
  const Type& type = *field.type;
  if (!field.doc.empty() || !field.tags.empty() || field.constraints != Constraints()) return false;
  const auto says_all = [](const Field& inner) { return inner.nullable && NameSaysAll(inner); };
  if (const auto* members = type.As<StructType>())
    return std::ranges::all_of(members->fields, says_all);
  if (const auto* list = type.As<ListType>()) return says_all(list->element);
  if (const auto* map = type.As<MapType>()) return NameSaysAll(map->key) && says_all(map->value);
  return !type.Is<EnumType>() && !type.Is<UuidType>() && !type.Is<TimeType>();
}

Json WriteProperties(const StructType& members, const std::string& path, Losses& losses);

void AddTypeDetails(const Type& type, const std::string& path, Losses& losses, Json& property);

// `property` has the name already, unless it is a list's items.
Json WriteProperty(const Field& field, const std::string& path, Losses& losses, Json property) {
  if (const std::string_view logical = LogicalType(*field.type); !logical.empty()) {
    property.Add("logicalType", logical);
  } else {
    property.Add("physicalType", spark::SqlTypeName(*field.type));
  }
  if (Json options = LogicalTypeOptions(field); !options.members().empty()) {
    property.Add("logicalTypeOptions", std::move(options));
  }
  if (!field.doc.empty()) property.Add("description", field.doc);
  if (!field.nullable) property.Add("required", true);
  if (const auto position = field.constraints.key_position) {
    property.Add("primaryKey", true);
    property.Add("primaryKeyPosition", *position);
  }
  if (!field.tags.empty()) property.Add("tags", StringList(field.tags));
  AddTypeDetails(*field.type, path, losses, property);
  return property;
}

void AddTypeDetails(const Type& type, const std::string& path, Losses& losses, Json& property) {
  if (const auto* members = type.As<StructType>()) {
    property.Add("properties", WriteProperties(*members, path, losses));
  } else if (const auto* list = type.As<ListType>()) {
    property.Add("items", WriteProperty(list->element, ElementPath(path), losses, Json::Object()));
  } else if (const auto* map = type.As<MapType>()) {
    if (NameSaysAll(map->key) && map->value.nullable && NameSaysAll(map->value)) return;
    losses.NoPlace("map", path,
                   "what a map requires or says of its keys and values, but their types");
  } else if (const auto* symbols = type.As<EnumType>()) {
    property.Add("quality", Json::Array({OnlySymbols(*symbols)}));
    if (symbols->fallback)
      losses.NoPlace("default", path, "the enum's default " + *symbols->fallback);
  } else if (const auto* decimal = type.As<DecimalType>();
             decimal != nullptr && decimal->precision) {
    property.Add("customProperties", Json::Array({CustomProperty("precision", *decimal->precision),
                                                  CustomProperty("scale", decimal->scale)}));
  }
}

Json WriteProperties(const StructType& members, const std::string& path, Losses& losses) {
  Json properties = Json::Array();
  for (const Field& field : members.fields) {
    properties.Push(WriteProperty(field, FieldPath(path, field.name), losses,
                                  Json::Object({{"name", field.name}})));
  }
  return properties;
}

}  // namespace

Result<Conversion> Write(const Schema& schema, const WriteOptions& options) {
  Losses losses("ODCS 3.1");
  WEIR_ASSIGN_OR_RETURN(const Field root, FitToTable(schema, kTarget, losses));
  Json object = Json::Object({{"name", ShortName(schema.name)}, {"logicalType", "object"}});
  if (!root.doc.empty()) object.Add("description", root.doc);
  AddTypeDetails(*root.type, "", losses, object);
  const Json contract =
      Json::Object({{"apiVersion", "v3.1.0"},
                    {"kind", "DataContract"},
                    {"id", options.contract_id.empty() ? schema.name : options.contract_id},
                    {"version", "1.0.0"},
                    {"status", "active"},
                    {"schema", Json::Array({std::move(object)})}});
  return Conversion{ToYaml(contract), std::move(losses).Take()};
}

}  // namespace weir::odcs
