#include "migrate/phrasebook.h"

#include <array>

namespace weir::migrate {
namespace {

// In the order of sql::Dialect.
constexpr auto kSqlPhrasebooks = std::to_array<Phrasebook>({
    {.dialect = sql::kPostgres,
     .encode = "convert_to({0}, 'UTF8')",
     .decode = "convert_from({0}, 'UTF8')",
     .scalar_to_json = "to_jsonb({0})",
     .nested_to_json = "to_jsonb({0})",
     .from_days = "(DATE '1970-01-01' + CAST({0} AS integer))",
     .from_millis = "(to_timestamp(0) + {0} * INTERVAL '1 millisecond')",
     .from_micros = "(to_timestamp(0) + {0} * INTERVAL '1 microsecond')",
     .member = "({0}).{1}",
     .item = "{0}",
     .record = "CAST(ROW({0}) AS {1})",
     // IS NOT NULL would be false for a struct with any null member.
     .unless_null = "CASE WHEN {0} IS DISTINCT FROM NULL THEN {1} END",
     .each_element = "CASE WHEN {0} IS NOT NULL THEN "
                     "CAST(ARRAY(SELECT {2} FROM (SELECT unnest({0}) AS e{1}) AS t{1}) AS {3}) END",
     .list = "CAST(ARRAY[{0}] AS {1})"},
    // MySQL and Hive convert a column themselves.
    {.dialect = sql::kMySql, .cast = "{0}", .null = "NULL", .parse_json = "CAST({0} AS JSON)"},
    {.dialect = sql::kSpark,
     .parse_json = "parse_json({0})",
     .nested_to_json = "to_variant_object({0})",
     .from_days = "date_from_unix_date({0})",
     .from_millis = "timestamp_millis({0})",
     .from_micros = "timestamp_micros({0})",
     .member = "{0}.{1}",
     .item = "{2}, {0}",
     .record = "named_struct({0})",
     .each_element = "transform({0}, e{1} -> {2})",
     .each_key = "transform_keys({0}, (k{1}, v{1}) -> {2})",
     .each_value = "transform_values({0}, (k{1}, v{1}) -> {2})",
     .list = "CAST(ARRAY({0}) AS {1})",
     .map = "CAST(MAP({0}) AS {1})"},
    {.dialect = sql::kHive},
    {.dialect = sql::kSnowflake,
     .encode = "TO_BINARY({0}, 'UTF-8')",
     .decode = "TO_VARCHAR({0}, 'UTF-8')",
     .parse_json = "PARSE_JSON({0})",
     .from_days = "DATEADD(DAY, {0}, DATE '1970-01-01')",
     .from_millis = "TO_TIMESTAMP_LTZ({0}, 3)",
     .from_micros = "TO_TIMESTAMP_LTZ({0}, 6)",
     .member = "GET({0}, {2})",
     .item = "{2}, {0}",
     .record = "CAST(OBJECT_CONSTRUCT_KEEP_NULL({0}) AS {1})",
     .each_element = "CAST(TRANSFORM({0}, e{1} -> {2}) AS {3})",
     .list = "CAST(ARRAY_CONSTRUCT({0}) AS {1})",
     .map = "CAST(OBJECT_CONSTRUCT_KEEP_NULL({0}) AS {1})"},
    {.dialect = sql::kBigQuery,
     .null = "NULL",
     .parse_json = "PARSE_JSON({0})",
     .print_json = "TO_JSON_STRING({0})",
     .scalar_to_json = "TO_JSON({0})",
     .nested_to_json = "TO_JSON({0})",
     .from_days = "DATE_FROM_UNIX_DATE({0})",
     .from_millis = "TIMESTAMP_MILLIS({0})",
     .from_micros = "TIMESTAMP_MICROS({0})",
     .member = "{0}.{1}",
     .item = "{0} AS {1}",
     .record = "STRUCT({0})",
     .key = "e{0}.`key`",
     .value = "e{0}.`value`",
     .each_element = "ARRAY(SELECT {2} FROM UNNEST({0}) AS e{1} WITH OFFSET AS i{1} ORDER BY i{1})",
     .each_key = "ARRAY(SELECT STRUCT({2} AS `key`, e{1}.`value`) "
                 "FROM UNNEST({0}) AS e{1} WITH OFFSET AS i{1} ORDER BY i{1})",
     .each_value = "ARRAY(SELECT STRUCT(e{1}.`key`, {2} AS `value`) "
                   "FROM UNNEST({0}) AS e{1} WITH OFFSET AS i{1} ORDER BY i{1})",
     .list = "[{0}]"},
    {.dialect = sql::kRedshift,
     .encode = "TO_VARBYTE({0}, 'utf8')",
     .decode = "FROM_VARBYTE({0}, 'utf8')",
     .parse_json = "JSON_PARSE({0})",
     .print_json = "JSON_SERIALIZE({0})"},
});

constexpr Phrasebook kPySpark = {
    .dialect = sql::kSpark,
    .is_python = true,
    .column = "F.col({0})",
    .cast = "{0}.cast({1})",
    .null = "F.lit(None).cast({0})",
    .coalesce = "F.coalesce({0}, {1})",
    .replace = "F.when({0}.isin({1}), {2}).otherwise({0})",
    .parse_json = "F.parse_json({0})",
    .nested_to_json = "F.to_variant_object({0})",
    .from_days = "F.date_from_unix_date({0})",
    .from_millis = "F.timestamp_millis({0})",
    .from_micros = "F.timestamp_micros({0})",
    .member = "{0}.getField({2})",
    .item = "{0}.alias({2})",
    .record = "F.struct({0})",
    .unless_null = "F.when({0}.isNotNull(), {1})",
    .each_element = "F.transform({0}, lambda e{1}: {2})",
    .each_key = "F.transform_keys({0}, lambda k{1}, v{1}: {2})",
    .each_value = "F.transform_values({0}, lambda k{1}, v{1}: {2})",
};

}  // namespace

const Phrasebook& SqlPhrasebook(sql::Dialect dialect) {
  return kSqlPhrasebooks.at(static_cast<size_t>(dialect));
}

const Phrasebook& PySparkPhrasebook() { return kPySpark; }

}  // namespace weir::migrate
