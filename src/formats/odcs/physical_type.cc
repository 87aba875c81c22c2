#include "formats/odcs/physical_type.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "base/limits.h"
#include "base/text.h"
#include "formats/common/reading.h"

namespace weir::odcs {
namespace {

// Where a word means two things, it is Spark's, as it is when the contract is enforced.
const std::map<std::string_view, Shape>& Words() {
  static const auto kWords = [] {
    const std::pair<std::string_view, Shape> groups[] = {
        {"void", NullType{}},
        {"boolean,bool", BooleanType{}},
        {"byte,tinyint", IntegerType{8}},
        {"short,smallint,int2,smallserial", IntegerType{16}},
        {"int,integer,int4,int32,mediumint,serial", IntegerType{32}},
        {"long,bigint,int8,int64,bigserial", IntegerType{64}},
        {"float,real,float4", FloatType{32}},
        {"double,double precision,float8,float64", FloatType{64}},
        {"decimal,dec,numeric,number,bignumeric", DecimalType{}},
        {"string,text,varchar,varchar2,nvarchar,character varying,char,nchar,character,bpchar",
         StringType{}},
        {"binary,varbinary,bytes,bytea,blob", BinaryType{}},
        {"uuid", UuidType{}},
        {"date", DateType{}},
        {"time", TimeType{}},
        {"timestamp,timestamp_ltz,timestamp_tz,timestamptz,timestamp with time zone",
         TimestampType{}},
        {"timestamp_ntz,datetime,datetime2,timestamp without time zone",
         TimestampType{.is_instant = false}},
        {"interval", IntervalType{}},
        {"variant,json,jsonb", VariantType{}}};
    std::map<std::string_view, Shape> words;
    for (const auto& [list, shape] : groups) {
      for (const auto word : std::views::split(list, ',')) words.emplace(word, shape);
    }
    return words;
  }();
  return kWords;
}

void ApplyArguments(std::string_view word, const std::vector<int>& arguments, Shape& shape,
                    Constraints& constraints) {
  using enum TimeUnit;
  const int first = arguments[0];
  const TimeUnit unit = first > 6 ? kNanos : (first > 3 ? kMicros : kMillis);
  if (auto* time = std::get_if<TimeType>(&shape)) time->unit = unit;
  if (auto* stamp = std::get_if<TimestampType>(&shape)) stamp->unit = unit;
  if (auto* decimal = std::get_if<DecimalType>(&shape); decimal != nullptr && first > 0) {
    *decimal = {first, arguments.size() > 1 ? arguments[1] : 0};
  }
  // JDBC gives the largest integer for a string without a length.
  if (std::holds_alternative<StringType>(shape) && first > 0 && first < INT32_MAX) {
    constraints.max_length = first;
    constraints.padded = word.contains("char") && !word.contains("var");
  }
}

std::optional<Field> ReadScalar(std::string_view text) {
  if (const auto geometry = ParseGeometry(text)) return Field{.type = MakeType(*geometry)};
  const std::string lower = ToLower(text);
  if (lower.starts_with("interval ")) return Field{.type = MakeType(IntervalType{lower.substr(9)})};
  const size_t open = lower.find_first_of("([");
  const std::string_view word = Trim(std::string_view(lower).substr(0, open));
  const auto found = Words().find(word);
  if (found == Words().end()) return std::nullopt;
  Shape shape = found->second;
  Field field;
  if (open != lower.npos) {
    const std::vector<int> arguments = TypeArguments(lower, word, lower[open] == '(' ? "()" : "[]");
    if (arguments.empty()) return std::nullopt;
    ApplyArguments(word, arguments, shape, field.constraints);
  }
  field.type = MakeType(std::move(shape));
  return field;
}

class Parser {
 public:
  explicit Parser(std::string_view text) : rest_(text) {}

  std::optional<Field> Run() && {
    std::optional<Field> field = ReadType(0);
    return Trim(rest_).empty() ? std::move(field) : std::nullopt;
  }

 private:
  bool Eat(std::string_view word) {
    rest_ = Trim(rest_);
    if (!EqualsIgnoringCase(rest_.substr(0, word.size()), word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  std::string_view Take(size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::optional<Field> ReadType(size_t depth) {
    if (depth > kMaxNesting || ++types_ > kMaxFields) return std::nullopt;
    std::optional<Shape> shape;
    if (Eat("array<")) {
      if (auto element = ReadType(depth + 1)) shape = ListType{*std::move(element)};
    } else if (Eat("map<")) {
      shape = ReadMap(depth + 1);
    } else if (Eat("struct<")) {
      shape = ReadStruct(depth + 1);
    } else {
      return ReadLeaf();
    }
    if (!shape || !Eat(">")) return std::nullopt;
    return Field{.type = MakeType(*std::move(shape)), .nullable = !Eat("not null")};
  }

  std::optional<Field> ReadLeaf() {
    constexpr std::string_view kNotNull = " not null";
    size_t end = rest_.find_first_of(",>(");
    if (end != rest_.npos && rest_[end] == '(') end = rest_.find_first_of(",>", rest_.find(')'));
    std::string_view text = Trim(Take(end));
    const bool is_required = ToLower(text).ends_with(kNotNull);
    if (is_required) text.remove_suffix(kNotNull.size());
    std::optional<Field> field = ReadScalar(text);
    if (field) field->nullable = !is_required;
    return field;
  }

  std::optional<Shape> ReadMap(size_t depth) {
    std::optional<Field> key = ReadType(depth);
    std::optional<Field> value = key && Eat(",") ? ReadType(depth) : std::nullopt;
    if (!value) return std::nullopt;
    key->nullable = false;
    return MapType{*std::move(key), *std::move(value)};
  }

  std::optional<Shape> ReadStruct(size_t depth) {
    StructType result;
    if (Trim(rest_).starts_with('>')) return result;
    std::set<std::string> names;
    do {
      std::string name = ReadName();
      Eat(":");
      std::optional<Field> field = ReadType(depth);
      if (!field || !names.insert(name).second) return std::nullopt;
      field->name = std::move(name);
      if (field->nullable) field->default_value = Json();
      result.fields.push_back(*std::move(field));
    } while (Eat(","));
    return result;
  }

  std::string ReadName() {
    if (!Eat("`")) return std::string(Take(rest_.find_first_of(": ")));
    std::string name;
    while (true) {
      name += Take(rest_.find('`'));
      Take(1);
      if (!rest_.starts_with('`')) return name;
      name += Take(1);
    }
  }

  std::string_view rest_;
  size_t types_ = 0;
};

}  // namespace

std::optional<Field> ReadPhysicalType(std::string_view text) { return Parser(text).Run(); }

}  // namespace weir::odcs
