#include "formats/iceberg/scalars.h"

#include <map>

#include "base/text.h"
#include "formats/common/reading.h"
#include "formats/common/writing.h"
#include "schema/spelling.h"
#include "schema/values.h"

namespace weir::iceberg {
namespace {

const std::map<std::string_view, TypePtr>& PlainTypes() {
  static const std::map<std::string_view, TypePtr> kTypes = {
      {"unknown", MakeType(NullType{})},
      {"boolean", MakeType(BooleanType{})},
      {"int", MakeType(IntegerType{32})},
      {"long", MakeType(IntegerType{64})},
      {"float", MakeType(FloatType{32})},
      {"double", MakeType(FloatType{64})},
      {"date", MakeType(DateType{})},
      {"time", MakeType(TimeType{})},
      {"timestamp", MakeType(TimestampType{TimeUnit::kMicros, false})},
      {"timestamptz", MakeType(TimestampType{TimeUnit::kMicros, true})},
      {"timestamp_ns", MakeType(TimestampType{TimeUnit::kNanos, false})},
      {"timestamptz_ns", MakeType(TimestampType{TimeUnit::kNanos, true})},
      {"string", MakeType(StringType{})},
      {"uuid", MakeType(UuidType{})},
      {"binary", MakeType(BinaryType{})},
      {"variant", MakeType(VariantType{})}};
  return kTypes;
}

}  // namespace

Result<TypePtr> ReadScalarType(const Json& name, std::string_view path) {
  const std::string word = ToLower(name.text());
  if (const auto plain = PlainTypes().find(word); plain != PlainTypes().end()) return plain->second;
  if (const std::vector<int> digits = TypeArguments(word, "decimal"); digits.size() == 2) {
    return TableDecimal(digits[0], digits[1], name, path);
  }
  if (const std::vector<int> size = TypeArguments(word, "fixed", "[]"); size.size() == 1) {
    return MakeType(FixedType{size[0]});
  }
  if (auto geometry = ParseGeometry(name.text())) {
    // PyIceberg quotes the parameters, which the specification does not.
    if (geometry->parameters.starts_with('\'')) std::erase(geometry->parameters, '\'');
    return MakeType(*geometry);
  }
  return UnknownType("Iceberg", name, path, PlainTypes());
}

std::string ScalarTypeName(const Type& type) {
  if (const auto* fixed = type.As<FixedType>()) return Format("fixed[{}]", fixed->size);
  if (const auto* geometry = type.As<GeometryType>()) return GeometryName(*geometry);
  static const auto kNames = [] {
    std::map<std::string, std::string> names;
    for (const auto& [word, plain] : PlainTypes()) names.emplace(DetailedTypeName(*plain), word);
    return names;
  }();
  return type.Is<DecimalType>() ? TypeName(type) : kNames.at(DetailedTypeName(type));
}

std::optional<Json> ReadScalarValue(const Type& type, const Json& value) {
  if (IsTemporal(type)) {
    // Some writers give the count of days or units.
    const auto count = value.is_number() ? value.AsInt() : TemporalCount(type, value.text());
    return count ? TemporalText(type, *count) : std::nullopt;
  }
  if (type.Is<BinaryType>() || type.Is<FixedType>()) return FromHex(value.text()).transform(ToHex);
  if (type.Is<DecimalType>() && value.is_number()) return value.text();
  const bool is_text = type.Is<StringType>() || type.Is<UuidType>() || type.Is<DecimalType>();
  const bool fits = type.Is<BooleanType>()   ? value.is_bool()
                    : type.Is<IntegerType>() ? value.AsInt().has_value()
                    : type.Is<FloatType>()   ? value.is_number()
                                             : value.is_string() == is_text;
  return fits ? std::optional(value) : std::nullopt;
}

}  // namespace weir::iceberg
