#include "formats/sql/expressions.h"

#include "formats/sql/checks.h"
#include "formats/sql/literals.h"
#include "formats/sql/quote.h"
#include "formats/sql/type_parser.h"
#include "schema/values.h"

namespace weir::sql {
namespace {

// What may precede a bracket in PostgreSQL without an extension. Its users' functions need no
// schema in front, so only a list tells them apart.
constexpr std::string_view kBuiltIn =
    "and|or|not|in|any|all|some|when|then|else|case|between|like|ilike|from|zone|array|row|cast|"
    "coalesce|nullif|greatest|least|extract|position|substring|trim|overlay|abs|ceil|ceiling|floor|"
    "round|trunc|mod|power|sqrt|sign|exp|ln|log|random|length|char_length|character_length|"
    "octet_length|lower|upper|initcap|btrim|ltrim|rtrim|left|right|lpad|rpad|replace|substr|strpos|"
    "split_part|concat|concat_ws|md5|encode|decode|starts_with|regexp_replace|regexp_like|now|"
    "current_timestamp|current_time|localtimestamp|localtime|clock_timestamp|statement_timestamp|"
    "transaction_timestamp|timezone|date_trunc|date_part|make_date|make_interval|age|to_char|"
    "to_date|to_timestamp|gen_random_uuid|uuidv4|uuidv7|array_length|array_position|cardinality|"
    "num_nulls|num_nonnulls|json_typeof|jsonb_typeof|jsonb_build_object|jsonb_build_array|"
    "jsonb_array_length|to_jsonb|to_tsvector|setweight|tsrange|tstzrange|daterange|int4range|"
    "current_setting";

class ConditionWriter {
 public:
  ConditionWriter(const std::string& column, const Field& holds, Dialect dialect)
      : column_(column), holds_(holds), type_(*holds.type), dialect_(dialect) {}

  Conditions Write(const Constraints& wanted) && {
    const bool is_numeric = type_.Is<IntegerType>() || type_.Is<DecimalType>();
    if (is_numeric || type_.Is<FloatType>() || IsTemporal(type_)) {
      AddBound(wanted.minimum, ">", "minimum", "exclusiveMinimum");
      AddBound(wanted.maximum, "<", "maximum", "exclusiveMaximum");
    }
    if (is_numeric && wanted.multiple_of) AddMultiple(*wanted.multiple_of);
    if (type_.Is<StringType>() || type_.Is<BinaryType>()) AddLengths(wanted);
    if (type_.Is<StringType>() && !wanted.pattern.empty() && IsPortablePattern(wanted.pattern)) {
      const std::string pattern = QuoteString(wanted.pattern, dialect_);
      Add("pattern", dialect_ == kMySql ? Format("regexp_like({}, {}, 'c')", column_, pattern)
                                        : Format("{} ~ {}", column_, pattern));
    }
    if (type_.Is<ListType>() && dialect_ == kPostgres) {
      AddCount("minItems", "cardinality", ">=", wanted.min_items);
      AddCount("maxItems", "cardinality", "<=", wanted.max_items);
    }
    return std::move(conditions_);
  }

 private:
  void Add(std::string_view rule, std::string term) {
    conditions_.held.push_back(rule);
    conditions_.terms.push_back(std::move(term));
  }

  void AddBound(const std::optional<Bound>& bound, std::string_view sign,
                std::string_view inclusive, std::string_view exclusive) {
    const auto value =
        bound && !bound->value.is_null() ? Literal(bound->value, type_, dialect_) : std::nullopt;
    if (!value) return;
    Add(bound->exclusive ? exclusive : inclusive,
        Format("{} {}{} {}", column_, sign, bound->exclusive ? "" : "=", *value));
  }

  void AddMultiple(const Json& step) {
    const std::string value = Literal(step, type_, dialect_).value_or("0");
    if (value.find_first_of("123456789") == std::string::npos || value.starts_with('-')) return;
    Add("multipleOf", Format("mod({}, {}) = 0", column_, value));
  }

  bool AddCount(std::string_view rule, std::string_view function, std::string_view sign,
                std::optional<int64_t> count) {
    if (!count || *count < 0 || *count == INT64_MAX) return false;
    Add(rule, Format("{}({}) {} {}", function, column_, sign, *count));
    return true;
  }

  void AddLengths(const Constraints& wanted) {
    const std::string_view function = type_.Is<StringType>() ? "char_length" : "octet_length";
    AddCount("minLength", function, ">=", wanted.min_length);
    if (holds_.constraints.max_length) return;
    conditions_.holds_length = AddCount("maxLength", function, "<=", wanted.max_length);
  }

  const std::string& column_;
  const Field& holds_;
  const Type& type_;
  Dialect dialect_;
  Conditions conditions_;
};

bool SkipsNativeType(Cursor& cursor) {
  if (cursor.Is("regclass|regtype|regproc")) return false;
  std::vector<Finding> unheeded;
  TypeParser parser(unheeded);
  return parser.Parse(cursor) && parser.is_native();
}

}  // namespace

bool IsSelfContained(std::string_view expression, Dialect dialect) {
  const auto tokens = Tokenize(expression, dialect);
  if (!tokens || tokens->empty()) return false;
  for (Cursor cursor(*tokens, dialect); !cursor.AtEnd();) {
    if (cursor.Is(".|;|nextval|next value|collate")) return false;
    if (cursor.Take(dialect == kPostgres ? "::|as" : "::")) {
      if (!SkipsNativeType(cursor)) return false;
      continue;
    }
    const Token& token = cursor.Next();
    if (dialect == kPostgres && token.IsName() && cursor.Is("(") && !IsOneOf(token, kBuiltIn))
      return false;
  }
  return true;
}

std::optional<std::string> CurrentTime(std::string_view expression, const Type& type,
                                       Dialect dialect) {
  const std::vector<Token> bare =
      Undressed(Tokenize(expression, kUnknown).value_or(std::vector<Token>()), kPostgres);
  Cursor cursor(bare, kUnknown);
  const bool is_date = cursor.Take("current_date|curdate");
  if (!is_date && !cursor.Take("current_timestamp|now|localtimestamp|current_datetime|getdate|"
                               "sysdatetime|systimestamp|transaction_timestamp")) {
    return std::nullopt;
  }
  cursor.TakeInteger();
  const auto* stamp = type.As<TimestampType>();
  if (!cursor.AtEnd()) return std::nullopt;
  if (type.Is<DateType>()) {
    if (dialect == kMySql) return "(CURRENT_DATE)";
    return (kSnowflake | kBigQuery).Has(dialect) ? "CURRENT_DATE()" : "CURRENT_DATE";
  }
  if (stamp == nullptr || is_date) return std::nullopt;
  if (dialect == kMySql) return Format("CURRENT_TIMESTAMP({})", FractionDigits(stamp->unit));
  if (dialect == kBigQuery) return stamp->is_instant ? "CURRENT_TIMESTAMP()" : "CURRENT_DATETIME()";
  if (dialect == kRedshift) return "GETDATE()";
  if (dialect == kHive && stamp->is_instant) return std::nullopt;
  return dialect == kPostgres ? "CURRENT_TIMESTAMP" : "CURRENT_TIMESTAMP()";
}

Conditions WriteConditions(const std::string& column, const Constraints& wanted, const Field& holds,
                           Dialect dialect) {
  if (!(kPostgres | kMySql).Has(dialect)) return {};
  return ConditionWriter(column, holds, dialect).Write(wanted);
}

}  // namespace weir::sql
