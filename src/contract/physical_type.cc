#include "contract/physical_type.h"

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "base/text.h"
#include "formats/spark/writer.h"
#include "schema/spelling.h"

namespace weir {
namespace {

// Spark's words, and the model's for them.
const std::map<std::string_view, std::string_view>& Synonyms() {
  // clang-format off
  static const std::map<std::string_view, std::string_view> kSynonyms = {
      {"boolean", "boolean"}, {"byte", "int8"}, {"tinyint", "int8"}, {"short", "int16"},
      {"smallint", "int16"}, {"int", "int32"}, {"integer", "int32"}, {"long", "int64"},
      {"bigint", "int64"}, {"float", "float32"}, {"real", "float32"}, {"double", "float64"},
      {"decimal", "decimal"}, {"dec", "decimal"}, {"numeric", "decimal"}, {"string", "string"},
      {"varchar", "string"}, {"char", "string"}, {"binary", "binary"}, {"date", "date"},
      {"time", "time"}, {"timestamp", "timestamptz"}, {"timestamp_ltz", "timestamptz"},
      {"timestamp_ntz", "timestamp"}, {"interval", "interval"}, {"array", "list"}, {"map", "map"},
      {"struct", "struct"}, {"variant", "variant"}};
  // clang-format on
  return kSynonyms;
}

// A type's words, numbers and angle brackets, spelt in one way.
std::vector<std::string> Words(std::string_view type) {
  const std::string lower = ToLower(type);
  std::vector<std::string> words;
  for (std::string_view rest = lower; !rest.empty();) {
    const std::string_view word =
        rest.substr(0, std::max<size_t>(1, rest.find_first_of(" \n,:`()<>")));
    rest.remove_prefix(word.size());
    const bool is_length = !words.empty() && words.back() == "string" && word == "(";
    if (is_length) rest.remove_prefix(std::min(rest.size(), rest.find(')')));
    if (word == ")" && words.size() >= 2 && words.end()[-2] == "decimal") words.emplace_back("0");
    if (word.find_first_of(" \n,:`()") == 0 || word == "not" || word == "null") continue;
    const auto synonym = Synonyms().find(word);
    words.emplace_back(synonym == Synonyms().end() ? word : synonym->second);
  }
  return words;
}

}  // namespace

bool IsSparkTypeName(std::string_view physical) {
  const std::string lower = ToLower(Trim(physical));
  return Synonyms().contains(std::string_view(lower).substr(0, lower.find_first_of(" (<")));
}

bool NamesType(std::string_view physical, const Type& type) {
  if (!IsSparkTypeName(physical)) return false;
  const std::vector<std::string> words = Words(physical);
  const std::string actual = TypeName(type);
  if (words[0] != actual.substr(0, actual.find('('))) return false;
  const bool has_details = physical.contains('<') || (words[0] == "decimal" && words.size() > 1);
  return !has_details || words == Words(spark::SqlTypeName(type));
}

}  // namespace weir
