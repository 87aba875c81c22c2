#include "data/value_reader.h"

#include <arrow/array/builder_binary.h>
#include <arrow/array/builder_decimal.h>
#include <arrow/array/builder_nested.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/array/builder_time.h>
#include <arrow/util/base64.h>
#include <arrow/util/decimal.h>

#include <algorithm>
#include <charconv>

#include "base/text.h"
#include "data/column_types.h"
#include "data/or_throw.h"

namespace weir::data {
namespace {

using enum arrow::Type::type;

template <typename Builder, typename Value>
Reading Put(arrow::ArrayBuilder& builder, const std::optional<Value>& value) {
  if (!value) return Reading::kUnfit;
  OrThrow(static_cast<Builder&>(builder).Append(*value));
  return Reading::kFits;
}

template <typename T>
std::optional<T> ReadPlain(std::string_view text) {
  T value{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return value;
}

// 7.0 and 7e3 are whole too.
template <typename T>
std::optional<T> ReadInteger(std::string_view text) {
  if (const auto value = ReadPlain<T>(text)) return value;
  const std::optional<Number> number = Number::Parse(text);
  if (!number) return std::nullopt;
  const Units units = number->Scaled(0);
  if (!units.exact || units.floor != static_cast<T>(units.floor)) return std::nullopt;
  return static_cast<T>(units.floor);
}

// Rounds half away from zero, as Spark's cast does.
std::optional<arrow::Decimal128> ReadDecimal(std::string_view text, const arrow::DataType& type) {
  const auto& decimal = static_cast<const arrow::DecimalType&>(type);
  const bool negative = text.starts_with('-');
  const std::optional<Number> size = Number::Parse(text.substr(negative ? 1 : 0));
  if (!size || *size < Number(0)) return std::nullopt;
  if (std::ssize(size->digits()) + size->exponent() > decimal.precision() - decimal.scale()) {
    return std::nullopt;
  }
  Int128 units = size->Scaled(decimal.scale()).floor;
  const int64_t next_digit = std::ssize(size->digits()) + size->exponent() + decimal.scale();
  if (next_digit >= 0 && next_digit < std::ssize(size->digits())) {
    units += size->digits()[next_digit] >= '5' ? 1 : 0;
  }
  if (negative) units = -units;
  const arrow::Decimal128 value(static_cast<int64_t>(units >> 64), static_cast<uint64_t>(units));
  if (!value.FitsInPrecision(decimal.precision())) return std::nullopt;
  return value;
}

Reading PutNumber(std::string_view text, const arrow::DataType& type, arrow::ArrayBuilder& to) {
  switch (type.id()) {
    case INT8:
      return Put<arrow::Int8Builder>(to, ReadInteger<int8_t>(text));
    case INT16:
      return Put<arrow::Int16Builder>(to, ReadInteger<int16_t>(text));
    case INT32:
      return Put<arrow::Int32Builder>(to, ReadInteger<int32_t>(text));
    case INT64:
      return Put<arrow::Int64Builder>(to, ReadInteger<int64_t>(text));
    case FLOAT:
      return Put<arrow::FloatBuilder>(to, ReadPlain<float>(text));
    case DOUBLE:
      return Put<arrow::DoubleBuilder>(to, ReadPlain<double>(text));
    default:
      return Put<arrow::Decimal128Builder>(to, ReadDecimal(text, type));
  }
}

// The words that Spark's cast knows.
std::optional<bool> ReadBoolean(std::string_view text) {
  const std::string word = ToLower(text);
  if (word == "true" || word == "t" || word == "yes" || word == "y" || word == "1") return true;
  if (word == "false" || word == "f" || word == "no" || word == "n" || word == "0") return false;
  return std::nullopt;
}

std::optional<std::string> FromBase64(std::string_view text) {
  const arrow::Result<std::string> bytes = arrow::util::base64_decode(text);
  if (!bytes.ok() || arrow::util::base64_encode(*bytes) != text) return std::nullopt;
  return *bytes;
}

Reading PutTime(int64_t value, arrow::Type::type id, arrow::ArrayBuilder& to) {
  if (id == DATE32) return Put<arrow::Date32Builder, int32_t>(to, static_cast<int32_t>(value));
  if (id == TIME64) return Put<arrow::Time64Builder, int64_t>(to, value);
  return Put<arrow::TimestampBuilder, int64_t>(to, value);
}

}  // namespace

Result<ValueReader> ValueReader::Make(const arrow::Field& field, const Property* property,
                                      const TextStyle& style) {
  ValueReader reader;
  reader.type_ = field.type();
  reader.holds_json_ = HoldsJson(field);
  reader.style_ = style;
  const arrow::Type::type id = field.type()->id();
  if (arrow::is_temporal(id)) {
    const PlannedColumn column{.type = ModelType(field),
                               .declared = property ? property->type : DeclaredType()};
    WEIR_ASSIGN_OR_RETURN(reader.times_, TimeReader::Make(column, style.date_order));
  }
  const Members members(id == STRUCT ? property : nullptr);
  for (const auto& child : (id == MAP ? field.type()->field(0)->type() : field.type())->fields()) {
    if (id == STRUCT) reader.positions_.emplace(ToLower(child->name()), reader.children_.size());
    const Property* inner = id == STRUCT ? members.Find(child->name()) : ContentOf(property);
    if (id == MAP && inner && reader.children_.empty()) inner = &property->entry.front();
    WEIR_ASSIGN_OR_RETURN(ValueReader made, Make(*child, inner, {}));
    reader.children_.push_back(std::move(made));
  }
  return reader;
}

// Appends nothing unless it fits.
Reading ValueReader::AppendScalar(std::string_view text, arrow::ArrayBuilder& builder) const {
  const arrow::Type::type id = type_->id();
  if (id == STRING) return Put<arrow::StringBuilder, std::string_view>(builder, text);
  text = Trim(text);
  if (id == BOOL) return Put<arrow::BooleanBuilder>(builder, ReadBoolean(text));
  if (id == BINARY) {
    return Put<arrow::BinaryBuilder>(builder, style_.hex_binary ? FromHex(text) : FromBase64(text));
  }
  if (times_) {
    int64_t value = 0;
    const Reading reading = times_->Read(text, value);
    return reading == Reading::kFits ? PutTime(value, id, builder) : reading;
  }
  if (arrow::is_nested(id)) return Reading::kUnfit;
  std::string plain;
  const Reading reading = ToPlainNumber(text, style_.numbers, plain);
  return reading == Reading::kFits ? PutNumber(plain, *type_, builder) : reading;
}

Reading ValueReader::AppendText(std::string_view text, arrow::ArrayBuilder& builder) const {
  Reading reading = Reading::kUnfit;
  if (!holds_json_ && children_.empty()) {
    reading = AppendScalar(text, builder);
  } else if (const Result<Json> value = ParseJson(text)) {
    return AppendJson(*value, builder) ? Reading::kFits : Reading::kUnfit;
  }
  if (reading != Reading::kFits) OrThrow(builder.AppendNull());
  return reading;
}

bool ValueReader::AppendJson(const Json& value, arrow::ArrayBuilder& builder) const {
  const arrow::Type::type id = type_->id();
  if (holds_json_ && !value.is_null())
    return AppendScalar(ToJson(value), builder) == Reading::kFits;
  if (value.is_object() && id == STRUCT) return AppendStruct(value, builder);
  if (value.is_object() && id == MAP) return AppendMap(value, builder);
  if (value.is_array() && id == LIST) {
    auto& list = static_cast<arrow::ListBuilder&>(builder);
    OrThrow(list.Append());
    bool fits = true;
    for (const Json& item : value.items()) {
      fits &= children_[0].AppendJson(item, *list.value_builder());
    }
    return fits;
  }
  const bool is_scalar = !value.is_null() && !value.is_object() && !value.is_array();
  if (is_scalar && AppendScalar(value.text(), builder) == Reading::kFits) return true;
  OrThrow(builder.AppendNull());
  return value.is_null();
}

bool ValueReader::AppendStruct(const Json& object, arrow::ArrayBuilder& builder) const {
  auto& record = static_cast<arrow::StructBuilder&>(builder);
  OrThrow(record.Append());
  bool fits = true;
  const auto is_filled = [&](int i) {
    return record.field_builder(i)->length() == record.length();
  };
  for (const auto& [key, value] : object.members()) {
    const auto found = positions_.find(ToLower(key));
    fits &= found != positions_.end() && !is_filled(found->second) &&
            children_[found->second].AppendJson(value, *record.field_builder(found->second));
  }
  for (int i = 0; i < type_->num_fields(); ++i) {
    if (!is_filled(i)) OrThrow(record.field_builder(i)->AppendNull());
  }
  return fits;
}

bool ValueReader::AppendMap(const Json& object, arrow::ArrayBuilder& builder) const {
  auto& map = static_cast<arrow::MapBuilder&>(builder);
  OrThrow(map.Append());
  bool fits = true;
  for (const auto& [key, value] : object.members()) {
    // A key cannot be NULL, so an entry whose key does not fit is left out.
    fits &= children_[0].AppendScalar(key, *map.key_builder()) == Reading::kFits &&
            children_[1].AppendJson(value, *map.item_builder());
  }
  return fits;
}

}  // namespace weir::data
