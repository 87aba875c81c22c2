#include "formats/bigquery/scalars.h"

#include <algorithm>
#include <map>
#include <utility>

#include "base/text.h"
#include "formats/common/reading.h"
#include "formats/common/table_fit.h"
#include "schema/spelling.h"
#include "schema/values.h"

namespace weir::bigquery {
namespace {

// What NUMERIC and BIGNUMERIC hold. BIGNUMERIC has a part of a 77th digit too.
constexpr DecimalType kNumeric = {38, 9};
constexpr DecimalType kBigNumeric = {76, 38};

// The names that the API gives back, which are the legacy ones.
const std::map<std::string_view, TypePtr>& PlainTypes() {
  static const std::map<std::string_view, TypePtr> kTypes = {
      {"BOOLEAN", MakeType(BooleanType{})},
      {"INTEGER", MakeType(IntegerType{64})},
      {"FLOAT", MakeType(FloatType{64})},
      {"NUMERIC", MakeType(kNumeric)},
      {"BIGNUMERIC", MakeType(kBigNumeric)},
      {"STRING", MakeType(StringType{})},
      {"BYTES", MakeType(BinaryType{})},
      {"DATE", MakeType(DateType{})},
      {"TIME", MakeType(TimeType{})},
      {"DATETIME", MakeType(TimestampType{.is_instant = false})},
      {"TIMESTAMP", MakeType(TimestampType{})},
      {"INTERVAL", MakeType(IntervalType{})},
      {"GEOGRAPHY", MakeType(GeometryType{.is_geography = true})},
      {"JSON", MakeType(VariantType{})}};
  return kTypes;
}

std::string_view LegacyName(std::string_view word) {
  for (const std::string_view same : {"INT64", "INT", "SMALLINT", "BIGINT", "TINYINT", "BYTEINT"}) {
    if (word == same) return "INTEGER";
  }
  if (word == "BOOL") return "BOOLEAN";
  if (word == "FLOAT64") return "FLOAT";
  if (word == "DECIMAL") return "NUMERIC";
  return word == "BIGDECIMAL" ? "BIGNUMERIC" : word;
}

bool Holds(const DecimalType& widest, int64_t precision, int64_t scale) {
  return precision >= 1 && scale >= 0 && scale <= std::min<int64_t>(widest.scale, precision) &&
         precision - scale <= *widest.precision - widest.scale;
}

// The API writes these numbers as strings.
Result<std::optional<int64_t>> ReadCount(const Json& column, std::string_view key,
                                         std::string_view path) {
  const Json& given = column[key];
  if (given.is_null()) return std::nullopt;
  const std::optional<int64_t> count = ParseJson(given.text()).value_or(Json()).AsInt();
  if (count >= 0) return count;
  return InvalidField(given, path, "'{}' must be a whole number, not {}", key, ToJson(given));
}

Status ReadDigits(const Json& column, const std::vector<int>& arguments, std::string_view path,
                  Field& field) {
  WEIR_ASSIGN_OR_RETURN(auto precision, ReadCount(column, "precision", path));
  WEIR_ASSIGN_OR_RETURN(auto scale, ReadCount(column, "scale", path));
  if (!arguments.empty()) precision = arguments[0];
  if (arguments.size() > 1) scale = arguments[1];
  if (precision.value_or(0) == 0 && scale.value_or(0) == 0) return {};
  const DecimalType widest = *field.type->As<DecimalType>();
  if (!Holds(widest, precision.value_or(0), scale.value_or(0))) {
    return InvalidField(column, path,
                        "{} needs a precision, with at most {} digits before the point and {} "
                        "after it",
                        field.source_type, *widest.precision - widest.scale, widest.scale);
  }
  field.type =
      MakeType(DecimalType{static_cast<int>(*precision), static_cast<int>(scale.value_or(0))});
  return {};
}

std::optional<Shape> DecimalFor(const DecimalType& decimal) {
  if (!decimal.precision) return kBigNumeric;
  std::optional<Shape> regular = DecimalStandIn(decimal, *kBigNumeric.precision);
  const auto* digits = regular ? std::get_if<DecimalType>(&*regular) : &decimal;
  if (digits == nullptr || !Holds(kBigNumeric, *digits->precision, digits->scale)) {
    return StringType{};
  }
  return regular;
}

// The content of a quoted literal; nothing if it is none, or has an escape that is not read here.
std::optional<std::string> Unquote(std::string_view text, bool is_bytes) {
  constexpr std::string_view kEscapes = "\\'\"`nrt";
  constexpr std::string_view kEscaped = "\\'\"`\n\r\t";
  if (text.size() < 2 || (text[0] != '\'' && text[0] != '"')) return std::nullopt;
  std::string content;
  size_t at = 1;
  for (; at + 1 < text.size() && text[at] != text[0]; ++at) {
    if (text[at] != '\\') {
      content += text[at];
    } else if (const size_t index = kEscapes.find(text[++at]); index != kEscapes.npos) {
      content += kEscaped[index];
    } else {
      const std::string byte = FromHex(text.substr(at + 1, 2)).value_or("");
      if (text[at] != 'x' || byte.empty() || (!is_bytes && (byte[0] & 0x80) != 0)) return {};
      content += byte;
      at += 2;
    }
  }
  if (at + 1 != text.size() || text[at] != text[0]) return std::nullopt;
  return content;
}

std::string Quote(std::string_view content, bool is_bytes) {
  std::string text = "'";
  for (const char c : content) {
    if (is_bytes || static_cast<unsigned char>(c) < ' ') {
      text += "\\x" + ToHex({&c, 1});
    } else {
      text.append(c == '\'' || c == '\\' ? 1 : 0, '\\') += c;
    }
  }
  return text + "'";
}

std::optional<Json> ParseLiteral(const Type& type, std::string_view expression) {
  const size_t quote = expression.find_first_of("'\"");
  if (quote == expression.npos) {
    const Json value = ParseJson(ToLower(expression)).value_or(Json());
    return type.Is<DecimalType>() ? Json(value.text()) : value;
  }
  const std::string prefix = ToUpper(Trim(expression.substr(0, quote)));
  const std::optional<std::string> content = Unquote(expression.substr(quote), prefix == "B");
  if (!content || (prefix == "B") != type.Is<BinaryType>()) return std::nullopt;
  if (prefix == "B") return ToHex(*content);
  if (!prefix.empty() && !PlainTypes().contains(LegacyName(prefix))) return std::nullopt;
  if (!IsTemporal(type)) return *content;
  const std::optional<int64_t> count = TemporalCount(type, *content);
  return count ? TemporalText(type, *count) : std::nullopt;
}

}  // namespace

Status ReadScalar(const Json& column, std::string_view path, Field& field) {
  const Json& name = column["type"];
  const std::string text = ToUpper(Trim(name.text()));
  const std::string_view word = Trim(std::string_view(text).substr(0, text.find('(')));
  const std::vector<int> arguments = TypeArguments(text, word);
  const auto plain = PlainTypes().find(LegacyName(word));
  if (plain == PlainTypes().end()) return UnknownType("BigQuery", name, path, PlainTypes());
  field.type = plain->second;
  const bool has_length = field.type->Is<StringType>() || field.type->Is<BinaryType>();
  const size_t most = field.type->Is<DecimalType>() ? 2 : (has_length ? 1 : 0);
  if (text.contains('(') && (arguments.empty() || arguments.size() > most)) {
    return InvalidField(name, path, "'{}' has parameters that {} does not take", name.text(), word);
  }
  if (field.type->Is<DecimalType>()) return ReadDigits(column, arguments, path, field);
  if (!has_length) return {};
  WEIR_ASSIGN_OR_RETURN(auto length, ReadCount(column, "maxLength", path));
  if (!arguments.empty()) length = arguments[0];
  if (length > 0) field.constraints.max_length = length;
  return {};
}

std::optional<Shape> StandIn(const Type& type) {
  if (const auto* decimal = type.As<DecimalType>()) return DecimalFor(*decimal);
  Shape shape = type.shape;
  if (const auto* integer = type.As<IntegerType>()) {
    shape = integer->bits == 64 ? WidenInteger(*integer) : IntegerType{64};
  } else if (const auto* stamp = type.As<TimestampType>()) {
    shape = TimestampType{.is_instant = stamp->is_instant};
  } else if (const auto* geometry = type.As<GeometryType>()) {
    // Planar coordinates need not be longitudes and latitudes.
    shape = geometry->is_geography ? Shape(GeometryType{true}) : BinaryType{};
  }
  if (type.Is<NullType>() || type.Is<UuidType>() || type.Is<EnumType>()) shape = StringType{};
  if (type.Is<FixedType>()) shape = BinaryType{};
  if (type.Is<FloatType>()) shape = FloatType{64};
  if (type.Is<TimeType>()) shape = TimeType{};
  if (type.Is<IntervalType>()) shape = IntervalType{};
  if (DetailedTypeName({.shape = shape}) == DetailedTypeName(type)) return std::nullopt;
  return shape;
}

void WriteScalar(const Type& type, std::string_view source_type, Json& column) {
  const auto* decimal = type.As<DecimalType>();
  if (decimal == nullptr) {
    for (const auto& [name, plain] : PlainTypes()) {
      if (TypeName(*plain) == TypeName(type)) column.Add("type", name);
    }
    return;
  }
  const bool is_big = ToUpper(source_type).starts_with("BIG") ||
                      !Holds(kNumeric, *decimal->precision, decimal->scale);
  const DecimalType& widest = is_big ? kBigNumeric : kNumeric;
  column.Add("type", is_big ? "BIGNUMERIC" : "NUMERIC");
  if (decimal->precision == widest.precision && decimal->scale == widest.scale) return;
  column.Add("precision", std::to_string(*decimal->precision));
  column.Add("scale", std::to_string(decimal->scale));
}

std::optional<Json> ReadLiteral(const Type& type, std::string_view expression) {
  std::optional<Json> value = ParseLiteral(type, Trim(expression));
  return value && IsScalarValue(type, *value) ? value : std::nullopt;
}

std::string WriteLiteral(const Type& type, const Json& value) {
  if (type.Is<BinaryType>()) return "b" + Quote(FromHex(value.text()).value_or(""), true);
  if (type.Is<StringType>()) return Quote(value.text(), false);
  if (!value.is_string()) return type.Is<BooleanType>() ? ToUpper(value.text()) : value.text();
  Json column = Json::Object();
  WriteScalar(type, "", column);
  return column["type"].text() + " " + Quote(value.text(), false);
}

}  // namespace weir::bigquery
