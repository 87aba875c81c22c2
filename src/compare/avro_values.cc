#include "compare/avro_values.h"

#include "compare/resolver.h"
#include "schema/spelling.h"
#include "schema/values.h"
#include "schema/walk.h"

namespace weir {
namespace {

std::string AsCharacters(std::string_view bytes) {
  std::string text;
  for (const unsigned char byte : bytes) {
    if (byte >= 0x80) text += static_cast<char>(0xc0 | (byte >> 6));
    text += static_cast<char>(byte < 0x80 ? byte : 0x80 | (byte & 0x3f));
  }
  return text;
}

int64_t TellingInteger(const Type& type) {
  const auto per_second = [](TimeUnit unit) -> int64_t {
    return unit == TimeUnit::kMillis   ? 1'000
           : unit == TimeUnit::kMicros ? 1'000'000
                                       : 1'000'000'000;
  };
  // Noon of 2024-01-01.
  if (type.Is<DateType>()) return 19'723;
  if (const auto* time = type.As<TimeType>()) return 43'200 * per_second(time->unit);
  if (const auto* stamp = type.As<TimestampType>()) return 1'704'110'400 * per_second(stamp->unit);
  return Plain(type).As<IntegerType>()->bits == 64 ? int64_t{1} << 32 : 1;
}

// The greatest that it holds, if that can be computed.
std::string TellingDecimal(const DecimalType& decimal, std::optional<size_t> size) {
  const std::string nines(std::min(*decimal.precision, 38), '9');
  return DecimalBytes(nines, 0, size).value_or(std::string(size.value_or(1) - 1, '\0') + '\1');
}

std::string BranchTag(const Type& plain) {
  if (!plain.name.empty()) return plain.name;
  if (const auto* integer = plain.As<IntegerType>()) return integer->bits == 64 ? "long" : "int";
  if (const auto* real = plain.As<FloatType>()) return real->bits == 64 ? "double" : "float";
  return plain.Is<BinaryType>() ? "bytes" : plain.Is<ListType>() ? "array" : TypeName(plain);
}

}  // namespace

std::optional<Json> AvroValues::Least(const Field& field) {
  if (!Spend(1)) return std::nullopt;
  if (field.nullable) return Json();
  for (const bool records : {false, true}) {
    for (const TypePtr& branch : Branches(field)) {
      if (schema_.Resolve(*branch).Is<StructType>() != records) continue;
      if (auto value = OfType(*branch, false)) return InField(field, *branch, *std::move(value));
    }
  }
  return std::nullopt;
}

std::optional<Json> AvroValues::Telling(const Type& type) { return OfType(type, true); }

std::optional<Json> AvroValues::Record(const StructType& record, const Field* member, Json value) {
  Json result = Json::Object();
  for (const Field& field : record.fields) {
    std::optional<Json> given = &field == member ? std::exchange(value, {}) : Least(field);
    if (!given) return std::nullopt;
    result.Add(field.name, *std::move(given));
  }
  return result;
}

Json AvroValues::InField(const Field& field, const Type& branch, Json value) const {
  // The model takes a union of one branch for that branch.
  if (!tags_branches_ || !field.source_type.starts_with('[')) return value;
  Json tagged = Json::Object();
  tagged.Add(BranchTag(Plain(schema_.Resolve(branch))), std::move(value));
  return tagged;
}

std::optional<Json> AvroValues::OfType(const Type& written, bool telling) {
  const Type& type = schema_.Resolve(written);
  const Type& plain = Plain(type);
  if (!Spend(1)) return std::nullopt;
  if (const auto* record = plain.As<StructType>()) {
    if (open_.size() > kMaxNesting || !open_.insert(&plain).second) return std::nullopt;
    std::optional<Json> value = Record(*record, nullptr, {});
    open_.erase(&plain);
    return value;
  }
  if (IsContainer(plain)) return plain.Is<ListType>() ? Json::Array() : Json::Object();
  if (const auto* symbols = plain.As<EnumType>()) {
    return symbols->symbols.empty() ? std::nullopt : std::optional<Json>(symbols->symbols.front());
  }
  if (plain.Is<BooleanType>()) return Json(telling);
  if (plain.Is<IntegerType>()) return Json(telling ? TellingInteger(type) : 0);
  if (const auto* real = plain.As<FloatType>()) {
    return Json::Number(!telling ? "0.0" : real->bits == 64 ? "0.1" : "0.5");
  }
  if (!plain.Is<StringType>()) return OfBytes(type, telling);
  return Json(type.Is<UuidType>() ? "00000000-0000-0000-0000-000000000000" : telling ? "a" : "");
}

std::optional<Json> AvroValues::OfBytes(const Type& type, bool telling) {
  std::optional<size_t> size;
  if (const auto* fixed = Plain(type).As<FixedType>()) size = fixed->size;
  if (!Spend(static_cast<int64_t>(size.value_or(0) / 8))) return std::nullopt;
  const auto* decimal = type.As<DecimalType>();
  if (decimal == nullptr) return std::string(size.value_or(telling ? 1 : 0), 'a');
  // A big-decimal holds its unscaled value as bytes, then its scale: this is 0.1.
  if (!decimal->precision) return "\x02\x01\x02";
  return AsCharacters(telling ? TellingDecimal(*decimal, size) : std::string(size.value_or(1), 0));
}

}  // namespace weir
