// How each language spells the expressions that convert a value.
#pragma once

#include <string>
#include <string_view>

#include "base/result.h"
#include "formats/sql/dialect.h"

namespace weir::migrate {

// Patterns for Fill. An empty one is something that the language cannot say.
struct Phrasebook {
  sql::Dialect dialect = sql::kPostgres;  // of names, types and constants
  bool is_python = false;

  std::string_view column = "{0}";
  std::string_view cast = "CAST({0} AS {1})";
  std::string_view null = "CAST(NULL AS {0})";
  std::string_view coalesce = "COALESCE({0}, {1})";
  // {0} a value, {1} a list of symbols, {2} what stands for them
  std::string_view replace = "CASE WHEN {0} IN ({1}) THEN {2} ELSE {0} END";
  std::string_view encode, decode;  // text and bytes, where a cast means something else
  std::string_view parse_json, print_json, scalar_to_json, nested_to_json;
  std::string_view from_days, from_millis, from_micros;  // since 1970

  // {0} a value, {1} a member's name in quotes, {2} that name as a string
  std::string_view member, item;
  std::string_view record;  // {0} the items, {1} the type
  std::string_view unless_null = "CASE WHEN {0} IS NOT NULL THEN {1} END";

  // {0} a number, which keeps the variables of nested loops apart
  std::string_view element = "e{0}", key = "k{0}", value = "v{0}";
  // {0} a list or a map, {1} that number, {2} what each becomes, {3} the resulting type
  std::string_view each_element, each_key, each_value;
  std::string_view list, map;  // constants: {0} the items, {1} the type
};

const Phrasebook& SqlPhrasebook(sql::Dialect dialect);
const Phrasebook& PySparkPhrasebook();

template <typename... Args>
std::string Fill(std::string_view pattern, const Args&... args) {
  return FormatArgs(pattern, std::make_format_args(args...));
}

}  // namespace weir::migrate
