#include "data/column_types.h"

#include <arrow/type.h>
#include <arrow/type_traits.h>
#include <arrow/util/key_value_metadata.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <ranges>

#include "base/limits.h"
#include "base/text.h"

namespace weir::data {
namespace {

using FieldPtr = std::shared_ptr<arrow::Field>;
using ArrowType = std::shared_ptr<arrow::DataType>;

constexpr std::string_view kJsonMark = "weir.json";
constexpr int kMaxPrecision = 38;

FieldPtr JsonField(const std::string& name) {
  return arrow::field(name, arrow::utf8(), true,
                      arrow::key_value_metadata({std::string(kJsonMark)}, {"true"}));
}

ArrowType Decimal(int precision, int scale) {
  precision = std::clamp(precision, 1, kMaxPrecision);
  return arrow::decimal128(precision, std::clamp(scale, 0, precision));
}

// "a<b,c>, d" as "a<b,c>" and "d".
std::vector<std::string_view> Arguments(std::string_view text) {
  std::vector<std::string_view> arguments;
  size_t start = 0;
  int depth = 0;
  for (size_t i = 0; i <= text.size(); ++i) {
    const char c = i < text.size() ? text[i] : ',';
    depth += (c == '<' || c == '(') - (c == '>' || c == ')');
    if (c != ',' || depth != 0) continue;
    arguments.push_back(Trim(text.substr(start, i - start)));
    start = i + 1;
  }
  return arguments;
}

ArrowType SparkScalar(std::string_view word) {
  const ArrowType instant = arrow::timestamp(arrow::TimeUnit::MICRO, "UTC");
  // clang-format off
  const std::map<std::string_view, ArrowType> types = {
      {"boolean", arrow::boolean()}, {"byte", arrow::int8()}, {"tinyint", arrow::int8()},
      {"short", arrow::int16()}, {"smallint", arrow::int16()}, {"int", arrow::int32()},
      {"integer", arrow::int32()}, {"long", arrow::int64()}, {"bigint", arrow::int64()},
      {"float", arrow::float32()}, {"real", arrow::float32()}, {"double", arrow::float64()},
      {"string", arrow::utf8()}, {"varchar", arrow::utf8()}, {"char", arrow::utf8()},
      {"binary", arrow::binary()}, {"date", arrow::date32()},
      {"time", arrow::time64(arrow::TimeUnit::MICRO)}, {"timestamp", instant},
      {"timestamp_ltz", instant}, {"timestamp_ntz", arrow::timestamp(arrow::TimeUnit::MICRO)}};
  // clang-format on
  const auto found = types.find(word);
  return found == types.end() ? nullptr : found->second;
}

// Null unless `text` is a Spark type in full.
ArrowType SparkType(std::string_view text, int depth = 0) {
  const size_t open = text.find_first_of("(<");
  const std::string word = ToLower(Trim(text.substr(0, std::min(open, text.find(' ')))));
  if (ArrowType scalar = SparkScalar(word)) return scalar;
  if (open == text.npos || std::cmp_greater(depth, kMaxNesting)) return nullptr;
  const auto arguments = Arguments(text.substr(open + 1, text.find_last_of(")>") - open - 1));
  if (word == "decimal" || word == "dec" || word == "numeric") {
    std::array<int, 2> digits = {kMaxPrecision, 0};
    for (auto [argument, number] : std::views::zip(arguments, digits)) {
      std::from_chars(argument.begin(), argument.end(), number);
    }
    return Decimal(digits[0], digits[1]);
  }
  arrow::FieldVector members;
  for (const std::string_view argument : arguments) {
    const size_t start = word == "struct" ? argument.find_first_of(": ") + 1 : 0;
    std::string name(argument.substr(0, start == 0 ? 0 : start - 1));
    std::erase(name, '`');
    members.push_back(arrow::field(name, SparkType(Trim(argument.substr(start)), depth + 1)));
    if (!members.back()->type()) return nullptr;
  }
  if (word == "array" && members.size() == 1) return arrow::list(members[0]->type());
  if (word == "map" && members.size() == 2)
    return arrow::map(members[0]->type(), members[1]->type());
  return word == "struct" ? arrow::struct_(members) : nullptr;
}

ArrowType NumberType(const DeclaredType& declared, const ArrowType& physical) {
  const arrow::Type::type id = physical ? physical->id() : arrow::Type::NA;
  const bool is_integer = declared.logical == LogicalType::kInteger;
  const std::string& format = declared.format;
  if (!is_integer && (declared.scale || declared.precision) && !arrow::is_numeric(id)) {
    if (arrow::is_decimal(id) && !(declared.scale && declared.precision)) return physical;
    if (declared.scale) return Decimal(declared.precision.value_or(kMaxPrecision), *declared.scale);
  }
  if (format == "i8") return arrow::int8();
  if (format == "i16") return arrow::int16();
  if (format == "i32") return arrow::int32();
  if (format == "f32") return arrow::float32();
  if (format == "u64" || format.ends_with("128")) return Decimal(kMaxPrecision, 0);
  if (format == "f64" && !arrow::is_decimal(id)) return arrow::float64();
  if (format.starts_with('i') || format.starts_with('u')) return arrow::int64();
  if (arrow::is_integer(id) || arrow::is_decimal(id)) return physical;
  if (is_integer) return arrow::int64();
  return arrow::is_floating(id) ? physical : arrow::float64();
}

// Null if the contract does not say.
ArrowType LeafType(const DeclaredType& declared) {
  using enum LogicalType;
  ArrowType physical = SparkType(Trim(declared.physical));
  const auto physical_is = [&](arrow::Type::type id) { return physical && physical->id() == id; };
  if (!declared.logical || (declared.is_temporal() && physical_is(arrow::Type::STRING))) {
    return physical;
  }
  switch (*declared.logical) {
    case kString:
      return physical_is(arrow::Type::BINARY) ? physical : arrow::utf8();
    case kInteger:
    case kNumber:
      return NumberType(declared, physical);
    case kBoolean:
      return arrow::boolean();
    case kDate:
      return physical_is(arrow::Type::TIMESTAMP) ? physical : arrow::date32();
    case kTimestamp:
      if (!declared.has_zone && physical_is(arrow::Type::TIMESTAMP)) return physical;
      return arrow::timestamp(arrow::TimeUnit::MICRO, declared.has_zone == false ? "" : "UTC");
    case kTime:
      return arrow::time64(arrow::TimeUnit::MICRO);
    case kVector:
      return physical_is(arrow::Type::LIST) ? physical : arrow::list(arrow::float64());
    case kArray:
      return physical_is(arrow::Type::LIST) ? physical : arrow::list(JsonField("item"));
    case kObject:
    case kMap:
      if (physical_is(arrow::Type::MAP) || physical_is(arrow::Type::STRUCT)) return physical;
      return arrow::map(arrow::utf8(), JsonField("value"));
  }
  std::unreachable();
}

bool ValuesMatter(const Property& property) {
  return property.protection || property.key_position ||
         std::ranges::any_of(property.rules, [](const Rule& rule) {
           const bool tests = rule.kind == RuleKind::kRow || rule.kind == RuleKind::kTally;
           return !tests || !std::holds_alternative<NotNull>(rule.test);
         });
}

weir::TimeUnit ModelUnit(arrow::TimeUnit::type unit) {
  if (unit == arrow::TimeUnit::NANO) return TimeUnit::kNanos;
  return unit == arrow::TimeUnit::MICRO ? TimeUnit::kMicros : TimeUnit::kMillis;
}

Field ModelField(const arrow::Field& field) {
  return {.name = field.name(), .type = ModelType(field), .nullable = true};
}

StructType ModelStruct(const arrow::FieldVector& fields) {
  StructType record;
  for (const FieldPtr& field : fields) record.fields.push_back(ModelField(*field));
  return record;
}

Shape ModelShape(const arrow::DataType& type) {
  using enum arrow::Type::type;
  if (arrow::is_integer(type.id())) {
    return IntegerType{type.bit_width(), arrow::is_signed_integer(type.id())};
  }
  switch (type.id()) {
    case BOOL:
      return BooleanType{};
    case FLOAT:
    case DOUBLE:
      return FloatType{type.bit_width()};
    case DECIMAL128: {
      const auto& decimal = static_cast<const arrow::DecimalType&>(type);
      return DecimalType{decimal.precision(), decimal.scale()};
    }
    case STRING:
      return StringType{};
    case BINARY:
      return BinaryType{};
    case DATE32:
      return DateType{};
    case TIME32:
    case TIME64:
      return TimeType{ModelUnit(static_cast<const arrow::TimeType&>(type).unit())};
    case TIMESTAMP: {
      const auto& timestamp = static_cast<const arrow::TimestampType&>(type);
      return TimestampType{ModelUnit(timestamp.unit()), !timestamp.timezone().empty()};
    }
    case STRUCT:
      return ModelStruct(type.fields());
    case LIST:
      return ListType{ModelField(*type.field(0))};
    case MAP: {
      const arrow::DataType& entry = *type.field(0)->type();
      return MapType{ModelField(*entry.field(0)), ModelField(*entry.field(1))};
    }
    default:
      return VariantType{};
  }
}

}  // namespace

Members::Members(const Property* parent) {
  if (parent == nullptr) return;
  for (const Property& member : parent->properties) {
    by_lower_name_.emplace(ToLower(member.physical_name), &member);
  }
}

const Property* Members::Find(std::string_view name) const {
  const auto found = by_lower_name_.find(ToLower(name));
  return found == by_lower_name_.end() ? nullptr : found->second;
}

const Property* ContentOf(const Property* container) {
  if (container == nullptr) return nullptr;
  if (!container->items.empty()) return &container->items.front();
  return container->entry.empty() ? nullptr : &container->entry.back();
}

FieldPtr FieldFor(const Property& property, const SeenKeys* seen) {
  const std::string& name = property.physical_name;
  if (!property.properties.empty()) {
    return arrow::field(name, arrow::struct_(FieldsFor(property, seen)));
  }
  if (const Property* content = ContentOf(&property)) {
    const FieldPtr inner = FieldFor(*content, seen);
    if (property.entry.empty()) return arrow::field(name, arrow::list(inner->WithName("item")));
    const ArrowType key = FieldFor(property.entry.front(), nullptr)->type();
    return arrow::field(name, arrow::map(key, inner->WithName("value")));
  }
  if (const ArrowType type = LeafType(property.type)) return arrow::field(name, type);
  const bool is_variant = EqualsIgnoringCase(property.type.physical, "variant");
  return is_variant || (seen && !ValuesMatter(property)) ? JsonField(name)
                                                         : arrow::field(name, arrow::utf8());
}

arrow::FieldVector FieldsFor(const Property& object, const SeenKeys* seen) {
  arrow::FieldVector fields;
  for (const Property& member : object.properties) {
    const std::string key = ToLower(member.physical_name);
    if (seen == nullptr || seen->members.empty()) {
      fields.push_back(FieldFor(member, seen));
    } else if (seen->members.contains(key)) {
      fields.push_back(FieldFor(member, &seen->members.at(key)));
    }
  }
  if (seen == nullptr) return fields;
  const Members listed(&object);
  for (const auto& [key, member] : seen->members) {
    if (listed.Find(key) == nullptr) fields.push_back(JsonField(member.spelling));
  }
  return fields;
}

bool HoldsJson(const arrow::Field& field) {
  return field.metadata() && field.metadata()->Contains(kJsonMark) &&
         field.type()->id() == arrow::Type::STRING;
}

TypePtr ModelType(const arrow::Field& field) {
  return MakeType(HoldsJson(field) ? VariantType{} : ModelShape(*field.type()));
}

Schema ModelSchema(const arrow::Schema& schema) {
  return {.root = {.type = MakeType(ModelStruct(schema.fields()))}};
}

}  // namespace weir::data
