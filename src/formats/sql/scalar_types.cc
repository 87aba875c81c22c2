#include "formats/sql/scalar_types.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "formats/sql/type_names.h"
#include "schema/values.h"

namespace weir::sql {
namespace {

// A type that takes a length, and the longest that it takes; 0 if the dialect has no such type.
struct Sized {
  std::string_view name;
  int64_t longest = 0;
};

struct Vocabulary {
  std::array<std::string_view, 4> integers;  // of 8, 16, 32 and 64 bits
  std::string_view float32, float64, decimal, text, binary, json, time, timestamp, instant;
  Sized varchar, padded, varbinary, fixed;
  int most_digits = 38;     // of a decimal
  int most_decimals = 38;   // its largest scale
  int fraction_digits = 0;  // the most that a time can be asked for; 0 if it cannot be asked
};

constexpr int64_t kAny = INT32_MAX;

// In the order of Dialect.
// clang-format off
constexpr std::array<Vocabulary, 7> kVocabularies = {{
    {{"smallint", "smallint", "integer", "bigint"}, "real", "double precision", "numeric",
     "text", "bytea", "jsonb", "time", "timestamp", "timestamptz",
     {"varchar", 10'485'760}, {"char", 10'485'760}, {}, {}, 1000, 1000, 6},
    {{"TINYINT", "SMALLINT", "INT", "BIGINT"}, "FLOAT", "DOUBLE", "DECIMAL",
     "LONGTEXT", "LONGBLOB", "JSON", "TIME", "DATETIME", "TIMESTAMP",
     {"VARCHAR", 16'383}, {"CHAR", 255}, {"VARBINARY", 65'532}, {"BINARY", 255}, 65, 30, 6},
    {{"TINYINT", "SMALLINT", "INT", "BIGINT"}, "FLOAT", "DOUBLE", "DECIMAL",
     "STRING", "BINARY", "VARIANT", "STRING", "TIMESTAMP_NTZ", "TIMESTAMP",
     {"VARCHAR", kAny}, {"CHAR", kAny}},
    {{"TINYINT", "SMALLINT", "INT", "BIGINT"}, "FLOAT", "DOUBLE", "DECIMAL",
     "STRING", "BINARY", "STRING", "STRING", "TIMESTAMP", "TIMESTAMP WITH LOCAL TIME ZONE",
     {"VARCHAR", 65'535}, {"CHAR", 255}},
    {{"NUMBER(3,0)", "NUMBER(5,0)", "NUMBER(10,0)", "NUMBER(19,0)"}, "FLOAT", "FLOAT", "NUMBER",
     "VARCHAR", "BINARY", "VARIANT", "TIME", "TIMESTAMP_NTZ", "TIMESTAMP_LTZ",
     {"VARCHAR", 134'217'728}, {}, {"BINARY", 67'108'864}, {}, 38, 37, 9},
    {{"INT64", "INT64", "INT64", "INT64"}, "FLOAT64", "FLOAT64", "NUMERIC",
     "STRING", "BYTES", "JSON", "TIME", "DATETIME", "TIMESTAMP",
     {"STRING", INT64_MAX}, {}, {"BYTES", INT64_MAX}, {}, 76, 38},
    {{"SMALLINT", "SMALLINT", "INTEGER", "BIGINT"}, "REAL", "DOUBLE PRECISION", "DECIMAL",
     "VARCHAR(MAX)", "VARBYTE(16777216)", "SUPER", "TIME", "TIMESTAMP", "TIMESTAMPTZ",
     {"VARCHAR", 65'535}, {"CHAR", 4096}, {"VARBYTE", 16'777'216}, {}, 38, 37},
}};
// clang-format on

const Vocabulary& VocabularyOf(Dialect dialect) {
  return kVocabularies.at(static_cast<size_t>(dialect));
}

// The first of the types that takes the length, or else `unsized`.
std::string WithLength(std::optional<int64_t> length, std::initializer_list<Sized> types,
                       std::string_view unsized) {
  for (const Sized& type : types) {
    if (length > 0 && length <= type.longest) return Format("{}({})", type.name, *length);
  }
  return std::string(unsized);
}

std::string DecimalText(const DecimalType& decimal, Dialect dialect) {
  const Vocabulary& words = VocabularyOf(dialect);
  if (!decimal.precision) {
    if (dialect == kPostgres) return "numeric";
    if (dialect == kBigQuery) return "BIGNUMERIC";
    return Format("{}({})", words.decimal, dialect == kMySql ? "65,30" : "38,9");
  }
  const int precision = *decimal.precision;
  if (precision < 1 || precision > words.most_digits || decimal.scale < 0 ||
      decimal.scale > std::min(precision, words.most_decimals)) {
    return std::string(dialect == kPostgres ? "numeric" : words.text);
  }
  const int whole = precision - decimal.scale;
  if (dialect == kBigQuery && whole > 38) return std::string(words.text);
  const bool is_big = dialect == kBigQuery && (decimal.scale > 9 || whole > 29);
  return Format("{}{}({},{})", is_big ? "BIG" : "", words.decimal, precision, decimal.scale);
}

std::string IntegerText(IntegerType integer, Dialect dialect) {
  const bool widens = !integer.is_signed && dialect != kMySql;
  const int bits = integer.bits * (widens ? 2 : 1);
  if (bits > 64) return DecimalText({20, 0}, dialect);
  const size_t index = bits <= 8 ? 0 : bits <= 16 ? 1 : bits <= 32 ? 2 : 3;
  return std::string(VocabularyOf(dialect).integers[index]) +
         (integer.is_signed || widens ? "" : " UNSIGNED");
}

std::string TemporalText(std::string_view name, TimeUnit unit, Dialect dialect) {
  const int digits = std::min(FractionDigits(unit), VocabularyOf(dialect).fraction_digits);
  if (digits == 0 || (dialect == kPostgres && digits == 6)) return std::string(name);
  return Format("{}({})", name, digits);
}

std::string IntervalText(const std::string& range, Dialect dialect) {
  const bool is_widest = range == "year to month" || range == "day to second";
  const bool is_range =
      is_widest || std::ranges::contains(Phrases("year|month|day|hour|minute|second|day to hour|"
                                                 "day to minute|hour to minute|hour to second|"
                                                 "minute to second"),
                                         range);
  if (dialect == kPostgres) return is_range ? "interval " + range : "interval";
  if (dialect == kBigQuery) return "INTERVAL";
  if ((dialect == kSpark && is_range) || (dialect == kRedshift && is_widest)) {
    return "INTERVAL " + ToUpper(range);
  }
  return std::string(VocabularyOf(dialect).text);
}

std::string GeometryText(const GeometryType& geometry, Dialect dialect) {
  if (geometry.is_geography && (kSnowflake | kBigQuery | kRedshift).Has(dialect))
    return "GEOGRAPHY";
  if ((kSnowflake | kMySql | kRedshift).Has(dialect)) return "GEOMETRY";
  return std::string(VocabularyOf(dialect).binary);
}

}  // namespace

std::string ScalarTypeText(const Field& field, Dialect dialect) {
  const Vocabulary& words = VocabularyOf(dialect);
  const Type& type = *field.type;
  const std::optional<int64_t> length = field.constraints.max_length;
  const auto in_case = [dialect](std::string_view name) {
    return dialect == kPostgres ? ToLower(name) : std::string(name);
  };
  if (type.Is<BooleanType>()) return in_case(dialect == kBigQuery ? "BOOL" : "BOOLEAN");
  if (type.Is<DateType>()) return in_case("DATE");
  if (type.Is<VariantType>()) return std::string(words.json);
  if (type.Is<BinaryType>()) return WithLength(length, {words.varbinary}, words.binary);
  if (type.Is<UuidType>()) {
    if (dialect == kPostgres) return "uuid";
    return WithLength(36, {(kMySql | kRedshift).Has(dialect) ? words.padded : Sized()}, words.text);
  }
  if (const auto* integer = type.As<IntegerType>()) return IntegerText(*integer, dialect);
  if (const auto* decimal = type.As<DecimalType>()) return DecimalText(*decimal, dialect);
  if (const auto* interval = type.As<IntervalType>()) return IntervalText(interval->range, dialect);
  if (const auto* geometry = type.As<GeometryType>()) return GeometryText(*geometry, dialect);
  if (const auto* time = type.As<TimeType>()) return TemporalText(words.time, time->unit, dialect);
  if (const auto* real = type.As<FloatType>()) {
    return std::string(real->bits <= 32 ? words.float32 : words.float64);
  }
  if (const auto* fixed = type.As<FixedType>()) {
    return WithLength(fixed->size, {words.fixed, words.varbinary}, words.binary);
  }
  if (const auto* stamp = type.As<TimestampType>()) {
    return TemporalText(stamp->is_instant ? words.instant : words.timestamp, stamp->unit, dialect);
  }
  return WithLength(length, {field.constraints.padded ? words.padded : Sized(), words.varchar},
                    words.text);
}

std::string_view JsonTypeText(Dialect dialect) { return VocabularyOf(dialect).json; }

}  // namespace weir::sql
