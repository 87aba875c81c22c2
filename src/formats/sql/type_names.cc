#include "formats/sql/type_names.h"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "base/text.h"
#include "formats/sql/attributes.h"

namespace weir::sql {
namespace {

enum class Kind {
  kBoolean,
  kBit,
  kSigned,  // `size` is in bits, as for the next three
  kUnsigned,
  kSerial,
  kFloat,
  kDecimal,  // `size` is the default precision, and 0 is open
  kText,     // `size` is the default length, as for the next three, and 0 is none
  kChar,
  kBinary,
  kFixed,
  kUuid,
  kDate,
  kTime,  // `size` is the default number of fractional digits, as for the next two
  kTimestamp,
  kInstant,
  kVariant,
  kGeometry,
  kNull,
  kOpaque,  // text of a form that the model has no word for
  kVector,
  kTextMap,
};
using enum Kind;

struct Row {
  std::string_view names;
  Dialects dialects;
  Kind kind;
  int size = 0;
  int scale = 0;
};

constexpr Dialects kExtension;  // no dialect has it out of the box
constexpr Dialects kPgFamily = kPostgres | kRedshift;
constexpr Dialects kHadoop = kSpark | kHive;
constexpr Dialects kClassic = kPgFamily | kMySql | kSqlServer | kOracle | kSqlite;
constexpr Dialects kAll = kClassic | kHadoop | kSnowflake | kBigQuery | kTrino;

// A name's first row that has the dialect counts, or else its last row.
constexpr auto kRows = std::to_array<Row>({
    {"boolean", kAll, kBoolean},
    {"bool", kPgFamily | kMySql | kBigQuery, kBoolean},
    {"bit", kPostgres | kMySql | kSqlServer, kBit},

    {"tinyint|smallint|int|integer|bigint|byteint", kSnowflake, kDecimal, 38},
    {"smallint|int|integer", kOracle, kDecimal, 38},
    {"tinyint|smallint|int|integer|bigint", kBigQuery | kSqlite, kSigned, 64},
    {"byteint|int64", kBigQuery, kSigned, 64},
    {"tinyint", kSqlServer, kUnsigned, 8},
    {"tinyint", kMySql | kHadoop | kTrino, kSigned, 8},
    {"byte", kSpark, kSigned, 8},
    {"short", kSpark, kSigned, 16},
    {"long", kOracle, kText},
    {"long", kSpark, kSigned, 64},
    {"smallint", kAll, kSigned, 16},
    {"int|integer", kAll, kSigned, 32},
    {"bigint", kAll, kSigned, 64},
    {"int2", kPgFamily, kSigned, 16},
    {"int4", kPgFamily, kSigned, 32},
    {"int8", kPgFamily, kSigned, 64},
    {"year", kMySql, kSigned, 16},
    {"mediumint", kMySql, kSigned, 32},
    {"utinyint", kExtension, kUnsigned, 8},
    {"usmallint", kExtension, kUnsigned, 16},
    {"uinteger", kExtension, kUnsigned, 32},
    {"ubigint", kExtension, kUnsigned, 64},
    {"hugeint|uhugeint", kExtension, kDecimal, 39},
    {"oid|xid|cid", kPostgres, kUnsigned, 32},
    {"smallserial|serial2", kPostgres, kSerial, 16},
    {"serial", kMySql, kSerial, 64},
    {"serial|serial4", kPostgres, kSerial, 32},
    {"bigserial|serial8", kPostgres, kSerial, 64},

    {"float", kMySql | kHadoop, kFloat, 32},
    {"float", kClassic | kSnowflake, kFloat, 64},
    {"real", kMySql | kSnowflake | kSqlite | kOracle, kFloat, 64},
    {"real", kPgFamily | kSpark | kSqlServer | kTrino, kFloat, 32},
    {"float4", kSnowflake, kFloat, 64},
    {"float4", kPgFamily, kFloat, 32},
    {"float8", kPgFamily | kSnowflake, kFloat, 64},
    {"double", kMySql | kHadoop | kSnowflake | kSqlite | kTrino, kFloat, 64},
    {"double precision", kClassic | kSnowflake, kFloat, 64},
    {"float64", kBigQuery, kFloat, 64},
    {"binary_float", kOracle, kFloat, 32},
    {"binary_double", kOracle, kFloat, 64},

    {"decimal|numeric", kBigQuery, kDecimal, 38, 9},
    {"bignumeric|bigdecimal", kBigQuery, kDecimal, 76, 38},
    {"decimal|numeric|dec", kMySql | kHadoop, kDecimal, 10},
    {"decimal|numeric|dec", kRedshift | kSqlServer, kDecimal, 18},
    {"decimal|numeric|dec", kSnowflake | kOracle | kTrino, kDecimal, 38},
    {"decimal|numeric|dec", kPostgres | kSqlite, kDecimal},
    {"number", kSnowflake, kDecimal, 38},
    {"number", kOracle, kDecimal},
    {"decfloat", kSnowflake, kDecimal},
    {"money", kSqlServer, kDecimal, 19, 4},
    {"money", kPostgres, kDecimal, 19, 2},
    {"smallmoney", kSqlServer, kDecimal, 10, 4},

    {"text|varchar|nvarchar|character varying", kRedshift, kText, 256},
    {"bpchar", kRedshift, kChar, 256},
    {"text", kPostgres | kMySql | kSnowflake | kSqlServer | kSqlite, kText},
    {"string", kHadoop | kSnowflake | kBigQuery, kText},
    {"varchar", kClassic | kHadoop | kSnowflake | kTrino, kText},
    {"character varying|char varying", kClassic | kSnowflake, kText},
    {"nvarchar", kSqlServer | kMySql | kSnowflake | kSqlite, kText},
    {"nchar varying|national character varying|national char varying", kClassic, kText},
    {"varchar2|nvarchar2", kOracle, kText},
    {"tinytext|mediumtext|longtext|long varchar", kMySql, kText},
    {"clob|nclob|character large object", kOracle, kText},
    {"ntext|sysname", kSqlServer, kText},
    {"name", kPostgres, kText},
    {"char|character|nchar", kSnowflake, kText, 1},
    {"char", kClassic | kHadoop | kTrino, kChar, 1},
    {"character|nchar|national character|national char", kClassic, kChar, 1},
    {"bpchar", kPostgres, kChar},

    {"bytea", kPostgres, kBinary},
    {"bytes", kBigQuery, kBinary},
    {"binary", kMySql | kSqlServer, kFixed, 1},
    {"binary", kHadoop | kSnowflake, kBinary},
    {"varbinary", kMySql | kSnowflake | kRedshift | kSqlServer | kTrino, kBinary},
    {"varbyte|binary varying", kRedshift, kBinary},
    {"blob|binary large object", kMySql | kOracle | kSqlite, kBinary},
    {"tinyblob|mediumblob|longblob|long varbinary", kMySql, kBinary},
    {"raw|long raw|bfile", kOracle, kBinary},
    {"image", kSqlServer, kBinary},
    {"rowversion|timestamp", kSqlServer, kFixed, 8},
    {"uuid", kPostgres | kTrino, kUuid},
    {"uniqueidentifier", kSqlServer, kUuid},

    {"date", kOracle, kTimestamp},
    {"date", kAll, kDate},
    {"time", kMySql, kTime},
    {"time", kSnowflake | kSqlServer, kTime, 9},
    {"time", kPgFamily | kBigQuery | kSqlite | kTrino, kTime, 6},
    {"timetz", kPgFamily, kTime, 6},
    {"timestamp", kMySql, kInstant},
    {"timestamp", kSpark | kBigQuery, kInstant, 6},
    {"timestamp|datetime|timestamp_ntz|timestampntz", kSnowflake, kTimestamp, 9},
    {"timestamp_ltz|timestamp_tz|timestampltz|timestamptz", kSnowflake, kInstant, 9},
    {"timestamp", kTrino, kTimestamp, 3},
    {"timestamp", kPgFamily | kHive | kOracle | kSqlite, kTimestamp, 6},
    {"timestamptz", kPgFamily, kInstant, 6},
    {"timestamp_ntz", kSpark, kTimestamp, 6},
    {"timestamp_ltz", kSpark, kInstant, 6},
    {"datetime", kMySql | kSqlServer, kTimestamp},
    {"datetime", kBigQuery | kSqlite, kTimestamp, 6},
    {"smalldatetime", kSqlServer, kTimestamp},
    {"datetime2", kSqlServer, kTimestamp, 7},
    {"datetimeoffset", kSqlServer, kInstant, 7},

    {"json", kPostgres | kMySql | kBigQuery | kSqlServer | kOracle | kTrino, kVariant},
    {"jsonb", kPostgres, kVariant},
    {"variant", kSnowflake | kSpark, kVariant},
    {"object", kSnowflake, kVariant},
    {"super", kRedshift, kVariant},
    {"sql_variant", kSqlServer, kVariant},
    {"any", kSqlite, kVariant},
    {"void", kSpark, kNull},
    {"geometry", kMySql | kSnowflake | kRedshift | kSqlServer, kGeometry},
    {"geography", kSnowflake | kBigQuery | kRedshift | kSqlServer, kGeometry},
    {"point|polygon|linestring|multipoint|multilinestring|multipolygon|geometrycollection|"
     "geomcollection",
     kMySql, kGeometry},
    {"sdo_geometry", kOracle, kGeometry},

    {"inet|cidr|macaddr|macaddr8|tsvector|tsquery|jsonpath|varbit|bit varying|point|line|lseg|box|"
     "path|polygon|circle|int4range|int8range|numrange|tsrange|tstzrange|daterange|int4multirange|"
     "int8multirange|nummultirange|tsmultirange|tstzmultirange|datemultirange|pg_lsn|pg_snapshot|"
     "txid_snapshot|tid|xid8|regclass|regtype|regproc|regconfig|regrole|regnamespace",
     kPostgres, kOpaque},
    {"xml", kPostgres | kSqlServer, kOpaque},
    {"set", kMySql, kOpaque},
    {"hllsketch", kRedshift, kOpaque},
    {"range", kBigQuery, kOpaque},
    {"hierarchyid", kSqlServer, kOpaque},
    {"rowid|urowid|xmltype", kOracle, kOpaque},
    {"ipaddress", kTrino, kOpaque},
    {"citext|ltree", kExtension, kOpaque},
    {"hstore", kExtension, kTextMap},
    {"vector", kMySql | kSnowflake, kVector},
    {"halfvec", kExtension, kVector},
});

const std::vector<const Row*>& RowsOf(std::string_view name) {
  static const auto rows = [] {
    std::unordered_map<std::string_view, std::vector<const Row*>> by_name = {{"", {}}};
    for (const Row& row : kRows) {
      for (const std::string_view each : Phrases(row.names)) by_name[each].push_back(&row);
    }
    return by_name;
  }();
  return rows.at(rows.contains(name) ? name : "");
}

class Builder {
 public:
  Builder(const TypeWords& words, const Row& row, Dialect dialect)
      : words_(words),
        row_(row),
        dialect_(dialect),
        size_(words.arguments.empty() ? row.size : words.arguments[0]),
        is_native_(row.dialects.Has(dialect) && (!words.is_unsigned || dialect == kMySql)) {}

  Result<NamedType> Build() && {
    WEIR_ASSIGN_OR_RETURN(Shape shape, ShapeOfKind());
    field_.type = MakeType(std::move(shape));
    return NamedType{std::move(field_), is_native_};
  }

 private:
  Result<Shape> ShapeOfKind() {
    switch (row_.kind) {
      case kBoolean:
        return BooleanType{};
      case kBit:
        if (size_ <= 1) return BooleanType{};
        return dialect_ == kMySql ? IntegerType{64, false} : Approximate(StringType{});
      case kSigned:
      case kUnsigned:
      case kSerial:
        return Integer();
      case kFloat:
        if (words_.arguments.size() != 1 || words_.name != "float") return FloatType{row_.size};
        return FloatType{size_ <= 24 && dialect_ != kSnowflake ? 32 : 64};
      case kDecimal:
        return Decimal();
      case kText:
      case kChar:
      case kBinary:
      case kFixed:
        return Sized();
      case kUuid:
        return UuidType{};
      case kDate:
        return DateType{};
      case kTime:
      case kTimestamp:
      case kInstant:
        return Temporal();
      case kVariant:
        return VariantType{};
      case kGeometry:
        return Geometry();
      case kNull:
        return NullType{};
      case kVector:
        return Vector();
      case kTextMap:
        return MapType{{.type = MakeType(StringType{})},
                       {.type = MakeType(StringType{}), .nullable = true}};
      case kOpaque:
        break;
    }
    return Approximate(StringType{});
  }

  Shape Approximate(Shape shape) {
    std::string text = words_.name;
    if (!words_.parameters.empty()) text += Format("({})", words_.parameters);
    if (words_.has_zone.value_or(false)) text += " with time zone";
    field_.attributes.Add(attribute::kSqlType, std::move(text));
    return shape;
  }

  Shape Integer() {
    is_native_ &= row_.kind != kSerial && (words_.arguments.empty() || dialect_ == kMySql);
    if (words_.name == "tinyint" && words_.parameters == "1") return BooleanType{};
    if (row_.kind == kSerial) {
      field_.attributes.Add(attribute::kAutoIncrement, Json::Object());
      field_.nullable = false;
      field_.constraints.unique = dialect_ == kMySql;
    }
    const bool is_unsigned =
        words_.is_unsigned || row_.kind == kUnsigned || field_.constraints.unique;
    return IntegerType{row_.size, !is_unsigned};
  }

  // PostgreSQL and Oracle let the scale lie outside the precision.
  Result<Shape> Decimal() const {
    constexpr int64_t kMostDigits = 1000;
    if (words_.arguments.empty() || words_.name.contains("int")) {
      return row_.size == 0 ? DecimalType{} : DecimalType{row_.size, row_.scale};
    }
    const int64_t scale = words_.arguments.size() > 1 ? words_.arguments[1] : 0;
    const bool is_loose = (kPostgres | kOracle).Has(dialect_);
    if (size_ < 1 || size_ > kMostDigits || words_.arguments.size() > 2 ||
        scale < (is_loose ? -kMostDigits : 0) || scale > (is_loose ? kMostDigits : size_)) {
      return Invalid("{} needs a precision of 1 to {}, and a scale within it", words_.name,
                     kMostDigits);
    }
    if (scale < 0) return DecimalType{static_cast<int>(size_ - scale), 0};
    return DecimalType{static_cast<int>(std::max(size_, scale)), static_cast<int>(scale)};
  }

  Result<Shape> Sized() {
    const bool is_max = EqualsIgnoringCase(words_.parameters, "max");
    if (size_ < 0 || (words_.arguments.size() != 1 && !words_.parameters.empty() && !is_max)) {
      return Invalid("{} takes one length", words_.name);
    }
    const bool needs_length = words_.name.starts_with("var") || words_.name == "char";
    is_native_ &= is_max
                      ? dialect_ == kRedshift
                      : !needs_length || !words_.arguments.empty() || !kBackQuoting.Has(dialect_);
    if (row_.kind == kFixed && size_ > 0) return FixedType{size_};
    // Dumps spell out the largest length for a column that was given none.
    const bool is_largest =
        dialect_ == kSnowflake
            ? size_ == (row_.kind == kText ? 16'777'216 : 8'388'608)
            : dialect_ == kRedshift && size_ == (row_.kind == kText ? 65'535 : 16'777'216);
    if (size_ > 0 && !is_max && !is_largest) {
      field_.constraints.max_length = size_;
      field_.constraints.padded = row_.kind == kChar;
    }
    if (row_.kind == kText || row_.kind == kChar) return StringType{};
    return BinaryType{};
  }

  Shape Temporal() {
    const TimeUnit unit = size_ <= 3   ? TimeUnit::kMillis
                          : size_ <= 6 ? TimeUnit::kMicros
                                       : TimeUnit::kNanos;
    if (row_.kind != kTime) {
      return TimestampType{unit, words_.has_zone.value_or(row_.kind == kInstant)};
    }
    const bool has_zone = words_.has_zone.value_or(words_.name == "timetz");
    return has_zone ? Approximate(TimeType{unit}) : TimeType{unit};
  }

  Shape Geometry() {
    GeometryType geometry = {.is_geography = words_.name == "geography"};
    const bool is_plain = words_.name == "geometry" || geometry.is_geography;
    return is_plain && words_.parameters.empty() ? geometry : Approximate(geometry);
  }

  Shape Vector() {
    const bool of_integers = ToLower(words_.parameters).starts_with("int");
    if (size_ > 0) field_.constraints.min_items = field_.constraints.max_items = size_;
    return Approximate(
        ListType{{.type = of_integers ? MakeType(IntegerType{}) : MakeType(FloatType{32})}});
  }

  const TypeWords& words_;
  const Row& row_;
  Dialect dialect_;
  int64_t size_;
  bool is_native_;
  Field field_ = {.nullable = true};
};

}  // namespace

Result<std::optional<NamedType>> FindType(const TypeWords& words, Dialect dialect) {
  const std::vector<const Row*>& rows = RowsOf(words.name);
  if (rows.empty()) return std::nullopt;
  const auto own =
      std::ranges::find_if(rows, [&](const Row* row) { return row->dialects.Has(dialect); });
  return Builder(words, own == rows.end() ? *rows.back() : **own, dialect).Build();
}

bool IsTypeName(std::string_view name) { return !RowsOf(name).empty(); }

Dialects DialectsWithType(std::string_view name) {
  Dialects dialects;
  for (const Row* row : RowsOf(name)) dialects = dialects | row->dialects;
  return dialects;
}

std::vector<std::string_view> Phrases(std::string_view list) {
  std::vector<std::string_view> phrases;
  for (size_t from = 0; from < list.size(); from += phrases.back().size() + 1) {
    phrases.push_back(list.substr(from, list.find('|', from) - from));
  }
  return phrases;
}

}  // namespace weir::sql
