#include "formats/odcs/options.h"

#include <algorithm>
#include <array>
#include <utility>

#include "formats/common/reading.h"
#include "formats/common/table_fit.h"
#include "schema/constraints.h"
#include "schema/values.h"

namespace weir::odcs {
namespace {

// Those that guard/string_formats.h checks. Any other makes a contract one that cannot be run.
constexpr auto kStringFormats = std::to_array<std::string_view>(
    {"email", "uri", "hostname", "ipv4", "ipv6", "byte", "date", "date-time", "time", "password"});

bool IsText(const Type& type) {
  return type.Is<StringType>() || type.Is<EnumType>() || type.Is<UuidType>();
}

bool IsNumeric(const Type& type) {
  return type.Is<IntegerType>() || type.Is<FloatType>() || type.Is<DecimalType>();
}

bool IsBound(std::string_view key) { return key.ends_with("inimum") || key.ends_with("aximum"); }

// Whether ODCS 3.1 has the option for that logicalType.
bool Allows(std::string_view logical, std::string_view key) {
  if (logical == "string") return key.ends_with("Length") || key == "pattern" || key == "format";
  if (logical == "array") return key.ends_with("Items");
  if (logical == "object") return key.ends_with("Properties") || key == "required";
  if (logical.empty() || logical == "boolean") return false;
  if (IsBound(key) || key == "format") return true;
  if (logical == "integer" || logical == "number") return key == "multipleOf";
  return logical != "date" && (key == "timezone" || key == "defaultTimezone");
}

std::optional<Json> AsNumber(const Json& value) {
  Json number = ParseJson(value.text()).value_or(Json());
  return number.is_number() ? std::optional(std::move(number)) : std::nullopt;
}

// 3.0 says `minimum: 1, exclusiveMinimum: true` for `exclusiveMinimum: 1`.
Json WithoutFlags(const Json& options) {
  Json result = Json::Object();
  const bool open_below = options["exclusiveMinimum"].AsBool().value_or(false);
  const bool open_above = options["exclusiveMaximum"].AsBool().value_or(false);
  for (const auto& [key, value] : options.members()) {
    if (value.is_null() || (IsBound(key) && value.is_bool())) continue;
    const bool is_open = (key == "minimum" && open_below) || (key == "maximum" && open_above);
    result.Add(is_open ? "exclusiveM" + key.substr(1) : key, value);
  }
  return result;
}

// The constraint that the option sets, if it is a size and suits the type.
std::optional<int64_t>* SizeOf(std::string_view key, const Type& type, Constraints& constraints) {
  const bool has_length = IsText(type) || type.Is<BinaryType>();
  if (has_length && key == "minLength") return &constraints.min_length;
  if (has_length && key == "maxLength") return &constraints.max_length;
  if (!type.Is<ListType>() && !type.Is<MapType>()) return nullptr;
  const std::string noun = type.Is<ListType>() ? "Items" : "Properties";
  if (key == "min" + noun) return &constraints.min_items;
  return key == "max" + noun ? &constraints.max_items : nullptr;
}

// Nothing for a time that is in the property's own format, or in another zone than UTC.
std::optional<Json> ReadBound(const Json& value, const Type& type, bool has_own_zone) {
  if (IsTemporal(type)) {
    const auto count = has_own_zone ? std::nullopt : TemporalCount(type, value.text());
    return count ? TemporalText(type, *count) : std::nullopt;
  }
  if (type.Is<DecimalType>() && IsScalarValue(type, value.text())) return value.text();
  return IsNumeric(type) ? AsNumber(value) : std::nullopt;
}

// Whether the model has a place for the option.
Result<bool> ReadOption(std::string_view key, const Json& value, bool has_own_zone,
                        const std::string& path, Field& field) {
  const Type& type = *field.type;
  Constraints& constraints = field.constraints;
  if (std::optional<int64_t>* size = SizeOf(key, type, constraints)) {
    *size = AsCount(value);
    if (!*size) return InvalidField(value, path, "'{}' must be a whole number", key);
  } else if (key == "dimensions" && type.Is<ListType>() && AsCount(value)) {
    constraints.min_items = constraints.max_items = AsCount(value);
  } else if (IsNumeric(type) && (IsBound(key) || key == "multipleOf") && !AsNumber(value)) {
    return InvalidField(value, path, "'{}' must be a number", key);
  } else if (IsBound(key)) {
    auto& bound = key.ends_with("inimum") ? constraints.minimum : constraints.maximum;
    std::optional<Json> limit = ReadBound(value, type, has_own_zone);
    if (bound || !limit) return false;
    bound = Bound{*std::move(limit), key.starts_with("exclusive")};
  } else if (key == "multipleOf" && IsNumeric(type)) {
    constraints.multiple_of = AsNumber(value);
  } else if (key == "pattern" && IsText(type)) {
    constraints.pattern = value.text();
  } else if (key == "uniqueItems" && type.Is<ListType>() && value.is_bool()) {
    constraints.unique_items = *value.AsBool();
  } else {
    return key == "required" && type.Is<StructType>();  // which is its members' nullability
  }
  return true;
}

bool IsSize(const Json& value) { return value.is_number() && AsCount(value); }

// The option that holds one of ValueRules, or the length.
std::optional<Json::Member> OptionFor(const Json::Member& rule, const Type& type, bool is_own) {
  const auto& [key, value] = rule;
  bool suits = false;
  if (key.ends_with("Length")) {
    suits = (IsText(type) || type.Is<BinaryType>()) && IsSize(value);
  } else if (key == "pattern") {
    suits = IsText(type);
  } else if (key == "format") {
    suits =
        type.Is<StringType>() && (is_own || std::ranges::contains(kStringFormats, value.text()));
  } else if (key == "uniqueItems") {
    suits = type.Is<ListType>();
  } else if (key.ends_with("Items") && IsSize(value)) {
    if (type.Is<MapType>()) return Json::Member{key.substr(0, 3) + "Properties", value};
    suits = type.Is<ListType>();
  } else if (const std::optional<Json> number = AsNumber(value); number && IsNumeric(type)) {
    const std::string digits = value.text().substr(0, value.text().find_first_of("eE"));
    const bool is_positive = digits[0] != '-' && digits.find_first_not_of("0.") != digits.npos;
    if (IsBound(key) || (key == "multipleOf" && is_positive)) return Json::Member{key, *number};
  } else {
    suits = IsBound(key) && IsTemporal(type) && IsScalarValue(type, value);
  }
  return suits ? std::optional(rule) : std::nullopt;
}

}  // namespace

Status ReadOptions(const Json& options, const Declaration& declared, const std::string& path,
                   Field& field) {
  const std::string& zone = options["defaultTimezone"].text();
  const bool has_own_zone = !zone.empty() && !zone.ends_with("UTC");
  const bool is_plain_text = field.type->Is<StringType>() && !Allows(declared.logical, "minimum");
  const Json given = WithoutFlags(options);
  Json rest = Json::Object();
  for (const auto& [key, value] : given.members()) {
    if ((key == "format" && !declared.format.empty()) || (key == "timezone" && declared.has_zone)) {
      continue;
    }
    if (key == "format" && is_plain_text) {
      field.constraints.format = value.text();
      continue;
    }
    WEIR_ASSIGN_OR_RETURN(const bool held, ReadOption(key, value, has_own_zone, path, field));
    if (!held) rest.Add(key, value);
  }
  if (!rest.members().empty()) field.attributes.Add(std::string(kOptionsKey), std::move(rest));
  return {};
}

Json WriteOptionsOf(const Field& field, bool is_own, const std::string& path, Declaration& declared,
                    Losses& losses) {
  Json options = Json::Object();
  if (!declared.format.empty()) options.Add("format", declared.format);
  if (declared.has_zone) options.Add("timezone", *declared.has_zone);
  Json rules = MembersExcept(ValueRules(field.constraints), {"unique", "references"});
  if (field.constraints.max_length) rules.Add("maxLength", *field.constraints.max_length);
  std::vector<std::string_view> held = {"unique", "references"};
  for (const Json::Member& rule : rules.members()) {
    const std::optional<Json::Member> option = OptionFor(rule, *field.type, is_own);
    if (option && declared.logical.empty()) declared.logical = Declare(field).logical;
    if (option && declared.logical.empty()) {
      declared.logical = field.type->Is<MapType>() ? "object" : "string";
    }
    if (option && Allows(declared.logical, option->key)) {
      options.Set(option->key, option->value);
      held.emplace_back(rule.key);
    } else if (rule.key == "maxLength") {
      losses.Length(path, field.constraints);
    }
  }
  losses.Rules(path, field.constraints, held);
  Json lost = Json::Object();
  for (const auto& [key, value] : field.attributes[kOptionsKey].members()) {
    (Allows(declared.logical, key) && !options.Find(key) ? options : lost).Add(key, value);
  }
  losses.Attributes(path, lost);
  return options;
}

}  // namespace weir::odcs
