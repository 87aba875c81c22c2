#include "data/validate/flat.h"

#include <arrow/array.h>
#include <arrow/record_batch.h>

#include <ranges>
#include <set>

#include "data/json_values.h"

namespace weir::data {
namespace {

using enum arrow::Type::type;

template <typename T>
std::span<const T> Raw(const arrow::Array& values) {
  return {values.data()->GetValues<T>(1), static_cast<size_t>(values.length())};
}

template <typename From, typename To>
std::span<const To> Widened(const arrow::Array& values, std::vector<To>& storage) {
  const std::span<const From> raw = Raw<From>(values);
  storage.assign(raw.begin(), raw.end());
  return storage;
}

void MarkNulls(const arrow::Array& values, std::vector<uint8_t>& marks) {
  if (values.null_count() == 0) return;
  const size_t size = values.length();
  marks.resize(size);
  const uint8_t* valid = values.null_bitmap_data();
  const int64_t offset = values.offset();
  uint8_t* mark = marks.data();
  for (size_t i = 0; i < size; ++i) mark[i] |= !arrow::bit_util::GetBit(valid, offset + i);
}

void EnterMember(Flat& flat, int index) {
  MarkNulls(*flat.values, flat.hidden);
  flat.field = flat.values->type()->field(index);
  flat.values = static_cast<const arrow::StructArray&>(*flat.values).field(index);
}

// A map is a list of entries.
void EnterList(Flat& flat) {
  MarkNulls(*flat.values, flat.hidden);
  const auto& list = static_cast<const arrow::ListArray&>(*flat.values);
  Flat inner{.field = list.type()->field(0), .is_repeated = true};
  for (int64_t i = 0; i < list.length(); ++i) {
    inner.owners.insert(inner.owners.end(), list.value_length(i), flat.row(i));
    inner.hidden.insert(inner.hidden.end(), list.value_length(i), flat.is_hidden(i));
  }
  inner.values =
      list.values()->Slice(list.length() == 0 ? 0 : list.value_offset(0), std::ssize(inner.owners));
  flat = std::move(inner);
}

}  // namespace

Flat Flatten(const arrow::RecordBatch& rows, const Path& path) {
  const int column = rows.schema()->GetFieldIndex(path.front().field);
  Flat flat{rows.schema()->field(column), rows.column(column)};
  for (const Step& step : path | std::views::drop(1)) {
    if (step.kind == Step::Kind::kField) {
      const auto& record = static_cast<const arrow::StructType&>(*flat.values->type());
      EnterMember(flat, record.GetFieldIndex(step.field));
      continue;
    }
    EnterList(flat);
    if (step.kind != Step::Kind::kElement) {
      EnterMember(flat, step.kind == Step::Kind::kKey ? 0 : 1);
    }
  }
  return flat;
}

std::span<const uint8_t> Encoder::Nulls(const Flat& flat) {
  nulls_ = flat.hidden;
  MarkNulls(*flat.values, nulls_);
  return nulls_;
}

std::span<const int64_t> Encoder::Integers(const arrow::Array& values) {
  const bool is_signed = !arrow::is_unsigned_integer(values.type_id());
  switch (values.type()->bit_width()) {
    case 1:
      integers_.resize(values.length());
      for (int64_t i = 0; i < values.length(); ++i) {
        integers_[i] = static_cast<const arrow::BooleanArray&>(values).Value(i);
      }
      return integers_;
    case 8:
      return is_signed ? Widened<int8_t>(values, integers_) : Widened<uint8_t>(values, integers_);
    case 16:
      return is_signed ? Widened<int16_t>(values, integers_) : Widened<uint16_t>(values, integers_);
    case 32:
      return is_signed ? Widened<int32_t>(values, integers_) : Widened<uint32_t>(values, integers_);
    default:
      return Raw<int64_t>(values);
  }
}

std::span<const int64_t> Encoder::Sizes(const arrow::Array& values) {
  integers_.assign(values.length(), 0);
  if (values.type_id() != STRUCT) {
    const auto& list = static_cast<const arrow::ListArray&>(values);
    for (int64_t i = 0; i < list.length(); ++i) integers_[i] = list.value_length(i);
    return integers_;
  }
  for (const auto& member : static_cast<const arrow::StructArray&>(values).fields()) {
    for (int64_t i = 0; i < values.length(); ++i) integers_[i] += member->IsValid(i);
  }
  return integers_;
}

std::span<const int64_t> Encoder::Repeats(const arrow::Array& values) {
  const auto& list = static_cast<const arrow::ListArray&>(values);
  integers_.assign(list.length(), 0);
  for (int64_t i = 0; i < list.length(); ++i) {
    std::set<std::string> seen;
    for (int64_t at = list.value_offset(i); at < list.value_offset(i + 1); ++at) {
      const Json element = ValueAsJson(*list.type()->field(0), *list.values(), at);
      integers_[i] += !seen.insert(ToJson(element)).second;
    }
  }
  return integers_;
}

ColumnView Encoder::Encode(const Flat& flat, Encoding encoding) {
  const arrow::Array& values = *flat.values;
  ColumnView view{.size = static_cast<size_t>(values.length()), .nulls = Nulls(flat)};
  if (view.size == 0) return view;
  switch (encoding) {
    case Encoding::kInteger:
      view.integers = Integers(values);
      break;
    case Encoding::kReal:
      view.reals = values.type_id() == FLOAT ? Widened<float>(values, reals_) : Raw<double>(values);
      break;
    case Encoding::kDecimal:
      view.decimals =
          values.type_id() == UINT64 ? Widened<uint64_t>(values, decimals_) : Raw<Int128>(values);
      break;
    case Encoding::kBytes: {
      const auto& strings = static_cast<const arrow::BinaryArray&>(values);
      view.offsets = {strings.raw_value_offsets(), view.size + 1};
      view.bytes = {reinterpret_cast<const char*>(strings.raw_data()),
                    static_cast<size_t>(view.offsets.back())};
      break;
    }
    case Encoding::kSize:
      view.integers = Sizes(values);
      break;
    case Encoding::kRepeats:
      view.integers = Repeats(values);
      break;
    case Encoding::kPresence:
      break;
  }
  return view;
}

ColumnView Encoder::EncodeForComparing(const Flat& flat) {
  const arrow::Type::type id = flat.values->type_id();
  if (id == STRING || id == BINARY) return Encode(flat, Encoding::kBytes);
  if (id == DECIMAL128) return Encode(flat, Encoding::kDecimal);
  if (arrow::is_floating(id)) return Encode(flat, Encoding::kReal);
  if (arrow::is_primitive(id)) return Encode(flat, Encoding::kInteger);
  text_.Clear();
  for (int64_t i = 0; i < flat.values->length(); ++i) {
    text_.Append(ToJson(ValueAsJson(*flat.field, *flat.values, i))).value();
  }
  ColumnView view = text_.view();
  view.nulls = Nulls(flat);
  return view;
}

}  // namespace weir::data
