#include "formats/sql/quote.h"

#include "base/text.h"
#include "formats/sql/literals.h"
#include "formats/sql/scalar_types.h"
#include "schema/spelling.h"
#include "schema/values.h"

namespace weir::sql {
namespace {

std::string BinaryLiteral(const std::string& hex, Dialect dialect) {
  if (dialect == kPostgres) return Format("'\\x{}'", hex);
  if (dialect != kBigQuery) return Format("X'{}'", hex);
  std::string escapes;
  for (size_t i = 0; i < hex.size(); i += 2) escapes += "\\x" + hex.substr(i, 2);
  return Format("b'{}'", escapes);
}

std::string TemporalLiteral(std::string text, const Type& type, Dialect dialect) {
  const auto* stamp = type.As<TimestampType>();
  if (stamp != nullptr) text[10] = ' ';
  if (stamp != nullptr && stamp->is_instant && dialect == kHive) {
    return Format("TIMESTAMPLOCALTZ '{} UTC'", text.substr(0, text.size() - 6));
  }
  std::string quoted = QuoteString(text, dialect);
  if ((kPostgres | kMySql | kRedshift).Has(dialect)) return quoted;
  if (stamp == nullptr) return (type.Is<DateType>() ? "DATE " : "TIME ") + quoted;
  if (dialect == kSnowflake)
    return quoted + (stamp->is_instant ? "::TIMESTAMP_LTZ" : "::TIMESTAMP_NTZ");
  if (stamp->is_instant || dialect == kHive) return "TIMESTAMP " + quoted;
  return (dialect == kSpark ? "TIMESTAMP_NTZ " : "DATETIME ") + quoted;
}

std::optional<std::string> ListLiteral(const Json& value, const ListType& list, Dialect dialect) {
  if (!value.is_array() || !(kPostgres | kSpark | kBigQuery).Has(dialect) ||
      list.element.type->Is<ListType>()) {
    return std::nullopt;
  }
  std::vector<std::string> items;
  for (const Json& item : value.items()) {
    auto text = Literal(item, *list.element.type, dialect);
    if (!text) return std::nullopt;
    items.push_back(*std::move(text));
  }
  if (dialect == kSpark) return Format("ARRAY({})", Join(items, ", "));
  if (dialect == kBigQuery) return Format("[{}]", Join(items, ", "));
  return items.empty() ? "'{}'" : Format("ARRAY[{}]", Join(items, ", "));
}

}  // namespace

std::string QuoteName(std::string_view name, Dialect dialect) {
  const char quote = kBackQuoting.Has(dialect) ? '`' : '"';
  std::string text(1, quote);
  for (const char c : name) {
    if (dialect == kBigQuery && (c == quote || c == '\\')) text += '\\';
    if (dialect != kBigQuery && c == quote) text += quote;
    text += c;
  }
  return text + quote;
}

std::string QuoteName(const QualifiedName& name, Dialect dialect) {
  QualifiedName parts;
  for (const std::string& part : name) parts.push_back(QuoteName(part, dialect));
  return Join(parts, ".");
}

std::string QuoteString(std::string_view text, Dialect dialect) {
  // A carriage return would not outlive a change of line ends.
  const bool is_extended = dialect == kPostgres && text.contains('\r');
  const bool escapes = is_extended || kBackslashing.Has(dialect);
  std::string quoted = is_extended ? "E'" : "'";
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\'') {
      quoted += (kSpark | kHive | kBigQuery).Has(dialect) ? "\\'" : "''";
    } else if (escapes && (c == '\\' || c == '\n' || c == '\r')) {
      quoted += c == '\\' ? "\\\\" : c == '\n' ? "\\n" : "\\r";
    } else if ((kSpark | kHive).Has(dialect) && text.substr(i).starts_with("${")) {
      quoted += "\\u0024";  // these substitute variables even inside strings
    } else {
      quoted += c;
    }
  }
  return quoted + "'";
}

std::optional<std::string> Literal(const Json& value, const Type& type, Dialect dialect) {
  if (value.is_null()) return "NULL";
  if (const auto* list = type.As<ListType>()) return ListLiteral(value, *list, dialect);
  if (value.is_array() || value.is_object() || value.text().contains('\0')) return std::nullopt;
  const std::optional<Json> scalar = ScalarValue(value.text(), type);
  if (!scalar) return std::nullopt;
  const std::string& text = scalar->text();
  if (scalar->is_bool()) return ToUpper(text);
  if (type.Is<DecimalType>() && dialect == kBigQuery) {
    const DecimalType& decimal = *type.As<DecimalType>();
    const bool is_big = decimal.scale > 9 || decimal.precision.value_or(76) - decimal.scale > 29;
    return Format("{}NUMERIC '{}'", is_big ? "BIG" : "", text);
  }
  if (scalar->is_number() || type.Is<DecimalType>()) {
    // Hive wants a default of exactly the column's type.
    const bool is_plain = dialect != kHive || TypeName(type) == "int32";
    return is_plain ? text
                    : Format("CAST({} AS {})", text,
                             ScalarTypeText({.type = MakeType(type.shape)}, dialect));
  }
  if (IsTemporal(type)) return TemporalLiteral(text, type, dialect);
  if (!type.Is<BinaryType>() && !type.Is<FixedType>()) return QuoteString(text, dialect);
  return (kHive | kRedshift).Has(dialect) ? std::nullopt
                                          : std::optional(BinaryLiteral(text, dialect));
}

}  // namespace weir::sql
