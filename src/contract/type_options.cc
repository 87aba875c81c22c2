#include "contract/type_options.h"

#include <algorithm>
#include <unordered_map>

#include "base/text.h"
#include "contract/fields.h"

namespace weir {
namespace {

using namespace std::string_view_literals;
using Measure = InRange::Measure;

constexpr std::array kText = {"minLength"sv, "maxLength"sv, "pattern"sv, "format"sv};
constexpr std::array kOrdered = {"minimum"sv, "maximum"sv, "exclusiveMinimum"sv,
                                 "exclusiveMaximum"sv, "format"sv};
constexpr std::array kNumeric = {"multipleOf"sv};
constexpr std::array kZoned = {"timezone"sv, "defaultTimezone"sv};
constexpr std::array kArray = {"minItems"sv, "maxItems"sv, "uniqueItems"sv};
constexpr std::array kObject = {"minProperties"sv, "maxProperties"sv, "required"sv};
constexpr std::array kVector = {"dimensions"sv,     "elementType"sv,           "distanceMetric"sv,
                                "embeddingModel"sv, "embeddingModelVersion"sv, "normalized"sv};
constexpr auto kNumberFormats = std::to_array<std::string_view>(
    {"i8", "i16", "i32", "i64", "i128", "u8", "u16", "u32", "u64", "u128", "f32", "f64"});

Status CheckKeys(const Json& options, std::optional<LogicalType> logical) {
  const auto allow = [&](std::initializer_list<fields::Words> keys) {
    const std::string_view type = logical ? kLogicalTypeNames[std::to_underlying(*logical)] : "any";
    return fields::AllowOnly(options, Format("the options of {} type", type), keys);
  };
  if (!logical) return allow({kText, kOrdered, kNumeric, kArray, kObject});
  switch (*logical) {
    case LogicalType::kString:
      return allow({kText});
    case LogicalType::kInteger:
    case LogicalType::kNumber:
      return allow({kOrdered, kNumeric});
    case LogicalType::kBoolean:
      return allow({});
    case LogicalType::kDate:
      return allow({kOrdered});
    case LogicalType::kTimestamp:
    case LogicalType::kTime:
      return allow({kOrdered, kZoned});
    case LogicalType::kArray:
      return allow({kArray});
    case LogicalType::kObject:
    case LogicalType::kMap:
      return allow({kObject});
    case LogicalType::kVector:
      return allow({kVector});
  }
  std::unreachable();
}

void AddRule(Property& property, std::string_view name, const Json& where, ValueTest test) {
  property.rules.push_back(
      {std::string(name), where.line(), property.on_fail, RuleKind::kRow, std::move(test)});
}

void AddBound(Property& property, std::string_view name, const Json& value, Measure measure) {
  InRange range{.measure = measure, .exclusive = name.starts_with("exclusive")};
  (ToLower(name).contains("max") ? range.upper : range.lower) = value;
  AddRule(property, name, value, std::move(range));
}

// 3.0 says `minimum: 1, exclusiveMinimum: true` for `exclusiveMinimum: 1`.
Status ReadBounds(const Json& options, std::string_view inclusive, std::string_view exclusive,
                  Property& property) {
  WEIR_RETURN_IF_ERROR(fields::Text(options, inclusive));
  WEIR_RETURN_IF_ERROR(fields::Text(options, exclusive));
  const Json& bound = options[inclusive];
  const Json& strict = options[exclusive];
  const bool flagged = strict.AsBool().value_or(false);
  if (flagged && bound.is_null()) return InvalidAt(strict, "{} needs '{}'", exclusive, inclusive);
  if (!bound.is_null()) AddBound(property, flagged ? exclusive : inclusive, bound, Measure::kValue);
  if (!strict.is_null() && !strict.is_bool())
    AddBound(property, exclusive, strict, Measure::kValue);
  return {};
}

Status ReadSizes(const Json& options, Property& property) {
  constexpr std::pair<std::string_view, Measure> kSizes[] = {
      {"minLength", Measure::kLength},         {"maxLength", Measure::kLength},
      {"minItems", Measure::kItems},           {"maxItems", Measure::kItems},
      {"minProperties", Measure::kProperties}, {"maxProperties", Measure::kProperties}};
  for (const auto& [name, measure] : kSizes) {
    if (options[name].is_null()) continue;
    WEIR_RETURN_IF_ERROR(fields::Count(options[name], name));
    AddBound(property, name, options[name], measure);
  }
  if (const Json& size = options["dimensions"]; !size.is_null()) {
    WEIR_RETURN_IF_ERROR(fields::Count(size, "dimensions"));
    AddRule(property, "dimensions", size, InRange{Measure::kItems, size, size});
  }
  return {};
}

// A number's format and a time's depend on the column: see binding.
Status ReadFormat(const Json& options, Property& property) {
  DeclaredType& type = property.type;
  WEIR_ASSIGN_OR_RETURN(type.format, fields::Text(options, "format"));
  WEIR_ASSIGN_OR_RETURN(type.has_zone, fields::Flag(options, "timezone"));
  WEIR_ASSIGN_OR_RETURN(type.default_zone, fields::Text(options, "defaultTimezone"));
  if (type.format.empty() || type.is_temporal()) return {};
  if (type.logical == LogicalType::kInteger || type.logical == LogicalType::kNumber) {
    return fields::Choice(options["format"], "format", kNumberFormats).transform([](size_t) {});
  }
  if (type.format != "binary" && type.format != "password") {
    AddRule(property, "format", options["format"], HasFormat{type.format});
  }
  return {};
}

Status ReadValueOptions(const Json& options, Property& property) {
  WEIR_ASSIGN_OR_RETURN(std::string pattern, fields::Text(options, "pattern"));
  if (!options["pattern"].is_null()) {
    AddRule(property, "pattern", options["pattern"], IsValid{.pattern = std::move(pattern)});
  }
  if (const Json& value = options["multipleOf"]; !value.is_null()) {
    WEIR_ASSIGN_OR_RETURN(Number step, fields::Decimal(value, "multipleOf"));
    if (step <= Number(0)) return InvalidAt(value, "multipleOf must be above 0");
    AddRule(property, "multipleOf", value, MultipleOf{std::move(step)});
  }
  WEIR_ASSIGN_OR_RETURN(const std::optional<bool> unique, fields::Flag(options, "uniqueItems"));
  if (unique == true) AddRule(property, "uniqueItems", options["uniqueItems"], UniqueItems{});
  return {};
}

Status ReadRequiredNames(const Json& options, Property& object) {
  WEIR_ASSIGN_OR_RETURN(const auto names, fields::List(options, "required"));
  if (names.empty()) return {};
  std::unordered_map<std::string, size_t> positions;
  for (size_t i = 0; i < object.properties.size(); ++i) {
    positions.emplace(object.properties[i].name, i);
  }
  for (const Json& name : names) {
    const auto [found, is_new] = positions.emplace(name.text(), object.properties.size());
    if (is_new) {
      if (!object.is_open || name.text().empty()) {
        return InvalidAt(name, "required names '{}', which is not a property here", name.text());
      }
      object.properties.push_back({.name = name.text(),
                                   .physical_name = name.text(),
                                   .line = name.line(),
                                   .on_fail = object.on_fail});
    }
    Property& member = object.properties[found->second];
    if (!std::ranges::contains(member.rules, "required", &Rule::name)) {
      AddRule(member, "required", name, NotNull{});
    }
  }
  return {};
}

Status ReadEnum(const Json& mapping, Property& property) {
  if (mapping["enum"].is_null()) return {};
  constexpr auto kOptionKeys =
      std::to_array<std::string_view>({"value", "label", "id", "description", "tags",
                                       "customProperties", "authoritativeDefinitions"});
  WEIR_ASSIGN_OR_RETURN(const auto entries, fields::List(mapping, "enum"));
  std::vector<Json> values;
  for (const Json& entry : entries) {
    if (entry.is_object()) WEIR_RETURN_IF_ERROR(fields::AllowOnly(entry, "an enum", {kOptionKeys}));
    const Json* value = entry.is_object() ? entry.Find("value") : &entry;
    if (value == nullptr || value->is_array() || value->is_object()) {
      return InvalidAt(entry, "each entry of an enum needs one 'value'");
    }
    if (!value->is_null()) values.push_back(*value);
  }
  AddRule(property, "enum", mapping["enum"], IsValid{.values = std::move(values)});
  return {};
}

}  // namespace

Status ReadTypeOptions(const Json& mapping, Property& property) {
  if (const Json& logical = mapping["logicalType"]; !logical.is_null()) {
    WEIR_ASSIGN_OR_RETURN(const size_t index,
                          fields::Choice(logical, "logicalType", kLogicalTypeNames));
    property.type.logical = static_cast<LogicalType>(index);
  }
  if (const Json& options = mapping["logicalTypeOptions"]; !options.is_null()) {
    WEIR_RETURN_IF_ERROR(CheckKeys(options, property.type.logical));
    WEIR_RETURN_IF_ERROR(ReadSizes(options, property));
    WEIR_RETURN_IF_ERROR(ReadBounds(options, "minimum", "exclusiveMinimum", property));
    WEIR_RETURN_IF_ERROR(ReadBounds(options, "maximum", "exclusiveMaximum", property));
    WEIR_RETURN_IF_ERROR(ReadValueOptions(options, property));
    WEIR_RETURN_IF_ERROR(ReadFormat(options, property));
    WEIR_RETURN_IF_ERROR(ReadRequiredNames(options, property));
  }
  return ReadEnum(mapping, property);
}

}  // namespace weir
