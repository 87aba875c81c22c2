#include "formats/sql/literals.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "base/text.h"
#include "formats/sql/type_parser.h"
#include "schema/values.h"

namespace weir::sql {
namespace {

constexpr std::string_view kDigits = "0123456789";

template <typename T>
std::optional<T> ParseWhole(std::string_view text, int base = 10) {
  T value = 0;
  const char* end = std::to_address(text.end());
  const auto parsed = std::from_chars(std::to_address(text.begin()), end, value, base);
  return parsed.ec == std::errc() && parsed.ptr == end ? std::optional(value) : std::nullopt;
}

std::string_view WithoutPlus(std::string_view text) { return text.substr(text.starts_with('+')); }

// A number as JSON spells it, without an exponent, and with `scale` decimals if that is given.
std::optional<std::string> PlainNumber(std::string_view text, std::optional<int> scale) {
  constexpr int kMaxExponent = 1000;
  const bool is_negative = text.starts_with('-');
  text = is_negative ? text.substr(1) : WithoutPlus(text);
  const size_t e = std::min(text.find_first_of("eE"), text.size());
  const auto exponent = e == text.size() ? 0 : ParseWhole<int>(WithoutPlus(text.substr(e + 1)));
  std::string digits(text.substr(0, e));
  const size_t dot = std::min(digits.find('.'), digits.size());
  digits.erase(dot, 1);
  if (!exponent || *exponent > kMaxExponent || *exponent < -kMaxExponent || digits.empty() ||
      digits.find_first_not_of(kDigits) != std::string::npos) {
    return std::nullopt;
  }
  const int64_t point = static_cast<int64_t>(dot) + *exponent;
  if (point < 1) digits.insert(0, 1 - point, '0');
  const size_t whole = std::max<int64_t>(point, 1);
  if (scale && digits.find_first_not_of('0', whole + *scale) != std::string::npos) {
    return std::nullopt;
  }
  digits.resize(scale ? whole + *scale : std::max(whole, digits.size()), '0');
  const size_t first = digits.find_first_not_of('0');
  if (digits.size() > whole) digits.insert(whole, 1, '.');
  digits.erase(0, std::min(first, whole - 1));
  return (is_negative && first != std::string::npos ? "-" : "") + digits;
}

std::optional<Json> IntegerValue(std::string_view text, IntegerType type) {
  const std::string digits = PlainNumber(text, 0).value_or("");
  if (type.is_signed) {
    const auto value = ParseWhole<int64_t>(digits);
    if (value && *value >> (type.bits - 1) == *value >> 63) return *value;
  } else if (const auto value = ParseWhole<uint64_t>(digits)) {
    if (*value >> (type.bits - 1) <= 1) return *value;
  }
  return std::nullopt;
}

std::optional<Json> DecimalValue(std::string_view text, const DecimalType& type) {
  const auto digits = PlainNumber(text, type.precision ? std::optional(type.scale) : std::nullopt);
  if (!digits || !type.precision) return digits;
  const size_t point = std::min(digits->find('.'), digits->size());
  const size_t whole = point - std::min(digits->find_first_not_of("-0"), point);
  if (std::cmp_greater(whole, *type.precision - type.scale)) return std::nullopt;
  return digits;
}

std::optional<Json> FloatValue(std::string_view text, FloatType type) {
  const auto digits = PlainNumber(text, std::nullopt);
  const size_t most_digits = type.bits == 32 ? 39 : 309;
  if (!digits || std::min(digits->find('.'), digits->size()) > most_digits) return std::nullopt;
  const Result<Json> as_written = ParseJson(text);
  return Json::Number(as_written && as_written->is_number() ? as_written->text() : *digits);
}

std::optional<Json> BooleanValue(std::string_view text) {
  const Token word = {.text = text};
  if (IsOneOf(word, "true|t|yes|y|on|1")) return true;
  if (IsOneOf(word, "false|f|no|n|off|0")) return false;
  return std::nullopt;
}

// Takes "Z", " UTC", "+02", "-0330" or "+05:30" off a timestamp, and returns it in minutes.
std::optional<int> TakeOffset(std::string& text) {
  const size_t start = text.find_first_of("Z +-", 11);
  if (start == std::string::npos) return 0;
  std::string zone(Trim(text.substr(start)));
  text.resize(start);
  if (zone == "Z" || zone == "UTC") return 0;
  std::erase(zone, ':');
  if (zone.size() == 3) zone += "00";
  const auto clock = zone.size() == 5 ? ParseWhole<int>(WithoutPlus(zone)) : std::nullopt;
  if (!clock) return std::nullopt;
  return *clock / 100 * 60 + *clock % 100;
}

std::optional<Json> TemporalValue(std::string text, const Type& type) {
  const auto* stamp = type.As<TimestampType>();
  std::optional<int> minutes = 0;
  if (stamp != nullptr) {
    if (text.size() == 10) text += " 00:00:00";
    if (text.size() > 10 && text[10] == ' ') text[10] = 'T';
    minutes = TakeOffset(text);
  }
  if (!type.Is<DateType>() && std::ranges::count(text, ':') == 1) text += ":00";
  auto count = TemporalCount(type, text);
  // Spelling it again refuses such as 25:61:00, and no database has a year 0.
  const auto again = count ? TemporalText(type, *count) : std::nullopt;
  if (!minutes || !again || text.starts_with("0000") ||
      !again->starts_with(text.substr(0, text.find('.')))) {
    return std::nullopt;
  }
  if (stamp == nullptr || !stamp->is_instant) return again;
  int64_t shift = int64_t{*minutes} * 60;
  for (int i = 0; i < FractionDigits(stamp->unit); ++i) shift *= 10;
  if (__builtin_sub_overflow(*count, shift, &*count)) return std::nullopt;
  return TemporalText(type, *count);
}

std::optional<Json> UuidValue(std::string_view text) {
  std::string hex = ToLower(text);
  std::erase(hex, '-');
  if (hex.size() != 32 || !FromHex(hex)) return std::nullopt;
  for (const size_t dash : {8, 13, 18, 23}) hex.insert(dash, 1, '-');
  return hex;
}

std::optional<Json> StringValue(const Token& token, const Type& type, Dialect dialect) {
  const std::string text = Unquote(token, dialect);
  const std::string prefix = StringPrefix(token);
  if (type.Is<BinaryType>() || type.Is<FixedType>()) {
    if (prefix == "x" || dialect == kSnowflake) return ScalarValue(text, type);
    if (dialect == kPostgres && text.starts_with("\\x")) return ScalarValue(text.substr(2), type);
    if (dialect == kPostgres ? text.contains('\\') : prefix == "b" && dialect != kBigQuery) {
      return std::nullopt;
    }
    return ScalarValue(ToHex(text), type);
  }
  if (prefix == "b" || prefix == "x") {
    const auto bits = ParseWhole<uint64_t>(text, prefix == "b" ? 2 : 16);
    if (!bits || type.Is<StringType>()) return std::nullopt;
    return ScalarValue(std::to_string(*bits), type);
  }
  if (type.Is<ListType>() && text == "{}") return Json::Array();
  return ScalarValue(text, type);
}

std::optional<Json> ScalarConstant(Cursor cursor, const Type& type) {
  const bool is_cast = cursor.Take("cast");
  if (cursor.Peek(1).kind == TokenKind::kString && !type.Is<StringType>()) {
    cursor.Take(
        "date|time|timestamp|timestamptz|timestamp_ntz|timestamplocaltz|datetime|numeric|"
        "bignumeric");
  }
  const std::string sign(cursor.Is("-|+") ? cursor.Next().text : "");
  const Token& token = cursor.Next();
  if (is_cast ? !cursor.Is("as") : !cursor.AtEnd()) return std::nullopt;
  if (token.kind == TokenKind::kNumber && !type.Is<BinaryType>() && !type.Is<FixedType>()) {
    return ScalarValue(sign + std::string(token.text), type);
  }
  if (!sign.empty()) return std::nullopt;
  if (token.kind == TokenKind::kString) return StringValue(token, type, cursor.dialect());
  if (token.Is("null")) return Json();
  if (!IsOneOf(token, "true|false")) return std::nullopt;
  if (type.Is<BooleanType>()) return token.Is("true");
  return type.Is<IntegerType>() ? std::optional<Json>(token.Is("true") ? 1 : 0) : std::nullopt;
}

Status SkipType(Cursor& cursor) {
  std::vector<Finding> unheeded;
  WEIR_RETURN_IF_ERROR(TypeParser(unheeded).Parse(cursor));
  return {};
}

Status SkipOperand(Cursor& cursor) {
  while (cursor.Take("-|+|~|next value for")) continue;
  if (cursor.AtEnd() || cursor.Is(",|)|not null|primary key")) return cursor.Expected("a value");
  if (cursor.Take("case")) {
    cursor.TakeUntil("end");
    return cursor.Expect("end");
  }
  if (cursor.Take("interval _")) {
    while (cursor.Take("year|month|day|hour|minute|second|to")) continue;
  } else if (cursor.Take("array < @ >|@")) {
    cursor.Take("with time zone|without time zone");
  } else if (!cursor.Is("(|[")) {
    cursor.Next();
  }
  while (cursor.Peek().kind == TokenKind::kString) cursor.Next();
  while (cursor.Is("(|[")) WEIR_RETURN_IF_ERROR(cursor.Group());
  while (cursor.Take("::")) WEIR_RETURN_IF_ERROR(SkipType(cursor));
  return {};
}

}  // namespace

std::optional<Json> ScalarValue(std::string_view text, const Type& type) {
  if (type.Is<StringType>()) return IsUtf8(text) ? std::optional<Json>(text) : std::nullopt;
  if (type.Is<BooleanType>()) return BooleanValue(text);
  if (type.Is<UuidType>()) return UuidValue(text);
  if (IsTemporal(type)) return TemporalValue(std::string(text), type);
  if (const auto* integer = type.As<IntegerType>()) return IntegerValue(text, *integer);
  if (const auto* decimal = type.As<DecimalType>()) return DecimalValue(text, *decimal);
  if (const auto* real = type.As<FloatType>()) return FloatValue(text, *real);
  if (const auto* symbols = type.As<EnumType>()) {
    return std::ranges::contains(symbols->symbols, text) ? std::optional<Json>(text) : std::nullopt;
  }
  const auto bytes = FromHex(text);
  const auto* fixed = type.As<FixedType>();
  const bool fits = bytes && (fixed != nullptr ? std::cmp_equal(bytes->size(), fixed->size)
                                               : type.Is<BinaryType>());
  return fits ? std::optional<Json>(ToHex(*bytes)) : std::nullopt;
}

std::vector<Token> Undressed(Tokens expression, Dialect dialect) {
  std::vector<Token> bare;
  for (Cursor cursor(expression, dialect); !cursor.AtEnd();) {
    const Token& token = cursor.Next();
    if (token.Is("::") && !SkipType(cursor)) return {};
    if (!IsOneOf(token, "(|)|::")) bare.push_back(token);
  }
  return bare;
}

std::optional<Json> ConstantValue(Tokens expression, const Type& type, Dialect dialect) {
  const std::vector<Token> bare = Undressed(expression, dialect);
  Cursor cursor(bare, dialect);
  const auto* list = type.As<ListType>();
  if (list == nullptr || !cursor.Is("array|[")) return ScalarConstant(cursor, type);
  cursor.Take("array");
  if (cursor.Is("[")) {
    const Result<Cursor> inside = cursor.Group();
    if (!inside || !cursor.AtEnd()) return std::nullopt;
    cursor = *inside;
  }
  Json items = Json::Array();
  for (; !cursor.AtEnd(); cursor.Take(",")) {
    auto item = ScalarConstant(Cursor(cursor.TakeUntil(","), dialect), *list->element.type);
    if (!item) return std::nullopt;
    items.Push(*std::move(item));
  }
  return items;
}

Result<Tokens> TakeExpression(Cursor& cursor) {
  const size_t start = cursor.position();
  const auto at_operator = [&cursor] {
    return cursor.Peek().kind == TokenKind::kSymbol && !cursor.Is(",|(|)|[");
  };
  while (true) {
    WEIR_RETURN_IF_ERROR(SkipOperand(cursor));
    if (!cursor.Take("at time zone") && !at_operator()) return cursor.Since(start);
    while (at_operator()) cursor.Next();
  }
}

}  // namespace weir::sql
