#include "data/json_values.h"

#include <arrow/array.h>
#include <arrow/record_batch.h>
#include <arrow/scalar.h>
#include <arrow/util/base64.h>

#include <chrono>
#include <cmath>

#include "data/column_types.h"
#include "data/or_throw.h"

namespace weir::data {
namespace {

namespace chrono = std::chrono;

template <typename T>
T ValueAt(const arrow::Array& array, int64_t index) {
  return array.data()->GetValues<T>(1)[index];
}

template <typename Real>
Json RealAsJson(Real value) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value > 0 ? "Infinity" : "-Infinity";
  std::string text = Format("{}", value);
  if (text.find_first_of(".e") == text.npos) text += ".0";
  return Json::Number(std::move(text));
}

std::string DateText(int64_t days) { return Format("{:%F}", chrono::sys_days(chrono::days(days))); }

std::string TimestampText(int64_t value, const arrow::TimestampType& type) {
  const std::string_view zone = type.timezone().empty() ? "" : "Z";
  if (type.unit() == arrow::TimeUnit::NANO) {
    return Format("{:%FT%T}{}", chrono::sys_time(chrono::nanoseconds(value)), zone);
  }
  const uint64_t factor = type.unit() == arrow::TimeUnit::MILLI ? 1000 : 1;
  const chrono::microseconds micros(static_cast<int64_t>(value * factor));
  return Format("{:%FT%T}{}", chrono::sys_time<chrono::microseconds>(micros), zone);
}

Json NestedAsJson(const arrow::Array& array, int64_t index) {
  const arrow::DataType& type = *array.type();
  if (type.id() == arrow::Type::STRUCT) {
    const auto& record = static_cast<const arrow::StructArray&>(array);
    Json object = Json::Object();
    for (int i = 0; i < type.num_fields(); ++i) {
      object.Add(type.field(i)->name(), ValueAsJson(*type.field(i), *record.field(i), index));
    }
    return object;
  }
  const auto& list = static_cast<const arrow::ListArray&>(array);
  Json container = type.id() == arrow::Type::MAP ? Json::Object() : Json::Array();
  for (int64_t i = list.value_offset(index); i < list.value_offset(index + 1); ++i) {
    Json item = ValueAsJson(*type.field(0), *list.values(), i);
    if (container.is_array()) {
      container.Push(std::move(item));
    } else {
      const Json& key = item.members()[0].value;
      container.Add(key.is_string() ? key.text() : ToJson(key), item.members()[1].value);
    }
  }
  return container;
}

}  // namespace

Json ValueAsJson(const arrow::Field& field, const arrow::Array& array, int64_t index) {
  using enum arrow::Type::type;
  if (array.IsNull(index)) return {};
  switch (array.type_id()) {
    case STRING: {
      const std::string_view text = static_cast<const arrow::StringArray&>(array).GetView(index);
      return HoldsJson(field) ? ParseJson(text).value_or(text) : text;
    }
    case BINARY:
      return arrow::util::base64_encode(
          static_cast<const arrow::BinaryArray&>(array).GetView(index));
    case BOOL:
      return static_cast<const arrow::BooleanArray&>(array).Value(index);
    case INT32:
      return ValueAt<int32_t>(array, index);
    case INT64:
      return ValueAt<int64_t>(array, index);
    case FLOAT:
      return RealAsJson(ValueAt<float>(array, index));
    case DOUBLE:
      return RealAsJson(ValueAt<double>(array, index));
    case DATE32:
      return DateText(ValueAt<int32_t>(array, index));
    case TIMESTAMP:
      return TimestampText(ValueAt<int64_t>(array, index),
                           static_cast<const arrow::TimestampType&>(*array.type()));
    case STRUCT:
    case LIST:
    case MAP:
      return NestedAsJson(array, index);
    default: {
      std::string text = OrThrow(array.GetScalar(index))->ToString();
      const bool is_number =
          arrow::is_integer(array.type_id()) || arrow::is_decimal(array.type_id());
      return is_number ? Json::Number(std::move(text)) : Json(std::move(text));
    }
  }
}

Json RowAsJson(const arrow::RecordBatch& rows, int64_t index) {
  Json object = Json::Object();
  for (int i = 0; i < rows.num_columns(); ++i) {
    object.Add(rows.column_name(i), ValueAsJson(*rows.schema()->field(i), *rows.column(i), index));
  }
  return object;
}

}  // namespace weir::data
