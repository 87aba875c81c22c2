#include "formats/graphql/values.h"

#include <algorithm>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/text.h"
#include "formats/graphql/parser.h"
#include "schema/values.h"

namespace weir::graphql {
namespace {

std::string NamedValuesText(const Json& values) {
  std::vector<std::string> texts;
  for (const auto& [name, value] : values.members()) {
    texts.push_back(name + ": " + ValueText(value));
  }
  return Join(texts, ", ");
}

// As JSON. Where the type is known, one item stands for a list of it, as input coercion has it.
Json Coerce(const Type* type, const Json& value) {
  if (const Json* symbol = value.Find(kSymbolKey)) {
    if (type == nullptr || !type->Is<ListType>()) return *symbol;
  }
  const auto* list = type != nullptr ? type->As<ListType>() : nullptr;
  const Type* element = list != nullptr ? list->element.type.get() : nullptr;
  if (list != nullptr && !value.is_array() && !value.is_null()) {
    return Json::Array({Coerce(element, value)});
  }
  if (!value.is_array() && !value.is_object()) return value;
  Json result = value.is_array() ? Json::Array() : Json::Object();
  for (const Json& item : value.items()) result.Push(Coerce(element, item));
  std::unordered_map<std::string_view, const Type*> types;
  if (const auto* members = type != nullptr ? type->As<StructType>() : nullptr) {
    for (const Field& field : members->fields) types.emplace(field.name, field.type.get());
  }
  for (const auto& [name, member] : value.members()) result.Add(name, Coerce(types[name], member));
  return result;
}

std::optional<Json> ReadScalarValue(const Type& type, const Json& value) {
  if (IsTemporal(type)) {
    const auto count = TemporalCount(type, value.text());
    return count ? TemporalText(type, *count) : std::nullopt;
  }
  // An ID may be written as an integer.
  if ((type.Is<StringType>() && value.AsInt()) || (type.Is<DecimalType>() && value.is_number())) {
    return value.text();
  }
  bool fits = value.is_string() && (type.Is<StringType>() || type.Is<UuidType>());
  if (const auto* choice = type.As<EnumType>()) {
    fits = std::ranges::contains(choice->symbols, value.text());
  } else if (const auto* integer = type.As<IntegerType>()) {
    fits = value.AsInt() && (integer->bits == 64 || std::in_range<int32_t>(*value.AsInt()));
  }
  fits = fits || type.Is<VariantType>() || (type.Is<BooleanType>() && value.is_bool()) ||
         (type.Is<FloatType>() && value.is_number());
  return fits ? std::optional(value) : std::nullopt;
}

}  // namespace

const std::map<std::string_view, TypePtr>& BuiltInScalars() {
  static const std::map<std::string_view, TypePtr> kScalars = {{"Int", MakeType(IntegerType{32})},
                                                               {"Float", MakeType(FloatType{64})},
                                                               {"String", MakeType(StringType{})},
                                                               {"Boolean", MakeType(BooleanType{})},
                                                               {"ID", MakeType(StringType{})}};
  return kScalars;
}

std::optional<Shape> UsualScalar(std::string_view name) {
  std::string word = ToLower(name);
  for (const std::string_view prefix : {"aws", "iso8601"}) {
    if (word.starts_with(prefix)) word.erase(0, prefix.size());
  }
  const auto is = [&word](std::initializer_list<std::string_view> words) {
    return std::ranges::contains(words, word);
  };
  if (is({"datetime", "datetimeiso", "offsetdatetime", "instant", "timestamptz"})) {
    return TimestampType{};
  }
  if (is({"localdatetime"})) return TimestampType{.is_instant = false};
  if (is({"date", "localdate"})) return DateType{};
  if (is({"localtime"})) return TimeType{};
  if (is({"uuid", "guid"})) return UuidType{};
  if (is({"long", "int64"})) return IntegerType{64};
  if (is({"decimal", "bigdecimal", "numeric", "bigint", "biginteger"})) return DecimalType{};
  if (is({"json", "jsonb", "jsonobject", "any"})) return VariantType{};
  return std::nullopt;
}

std::string ValueText(const Json& value) {
  if (const Json* symbol = value.Find(kSymbolKey)) return symbol->text();
  if (value.is_object()) return "{" + NamedValuesText(value) + "}";
  if (!value.is_array()) return ToJson(value);
  std::vector<std::string> texts;
  for (const Json& item : value.items()) texts.push_back(ValueText(item));
  return "[" + Join(texts, ", ") + "]";
}

std::string DirectiveText(const Json& directive) {
  const std::string arguments = NamedValuesText(directive["arguments"]);
  return "@" + directive["name"].text() + (arguments.empty() ? "" : "(" + arguments + ")");
}

std::optional<Json> ReadValue(const Field& field, const Json& value) {
  return Respell(field, Coerce(field.type.get(), value), ReadScalarValue);
}

}  // namespace weir::graphql
