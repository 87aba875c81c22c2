#include "compare/promotion.h"

#include "schema/spelling.h"
#include "schema/values.h"

namespace weir {
namespace {

using enum BreakRule;
using Failure = std::optional<BreakRule>;

Failure Unless(bool holds, BreakRule rule) { return holds ? Failure() : rule; }

Failure CheckUnits(TimeUnit reader, TimeUnit writer, Dialect dialect) {
  return dialect.rescales ? Unless(reader >= writer, kTypeNarrowed)
                          : Unless(reader == writer, kMeaningChanged);
}

Failure CheckDecimals(const DecimalType& reader, const DecimalType& writer, Dialect dialect) {
  const bool same_scale =
      reader.scale == writer.scale && reader.precision.has_value() == writer.precision.has_value();
  if (!dialect.rescales && !same_scale) return kMeaningChanged;
  if (!reader.precision) return std::nullopt;
  return Unless(writer.precision && reader.scale >= writer.scale &&
                    *reader.precision - reader.scale >= *writer.precision - writer.scale,
                kTypeNarrowed);
}

Failure CheckSameShape(const Type& reader, const Type& writer, Dialect dialect) {
  if (const auto* wide = reader.As<IntegerType>()) {
    const IntegerType& narrow = *writer.As<IntegerType>();
    return Unless(wide->is_signed == narrow.is_signed ? wide->bits >= narrow.bits
                                                      : wide->is_signed && wide->bits > narrow.bits,
                  kTypeNarrowed);
  }
  if (const auto* real = reader.As<FloatType>()) {
    return Unless(real->bits >= writer.As<FloatType>()->bits, kTypeNarrowed);
  }
  if (const auto* decimal = reader.As<DecimalType>()) {
    return CheckDecimals(*decimal, *writer.As<DecimalType>(), dialect);
  }
  if (const auto* time = reader.As<TimeType>()) {
    return CheckUnits(time->unit, writer.As<TimeType>()->unit, dialect);
  }
  if (const auto* stamp = reader.As<TimestampType>()) {
    if (stamp->is_instant != writer.As<TimestampType>()->is_instant) return kMeaningChanged;
    return CheckUnits(stamp->unit, writer.As<TimestampType>()->unit, dialect);
  }
  return Unless(DetailedTypeName(reader) == DetailedTypeName(writer), kTypeMismatch);
}

// Whether every value of `narrow` is, or is promoted to, one of `wide`, which has another shape.
bool Widens(const Type& narrow, const Type& wide, Dialect dialect) {
  if (wide.Is<StringType>()) {
    return narrow.Is<BinaryType>() || narrow.Is<UuidType>() ||
           (narrow.Is<EnumType>() && !dialect.has_wire);
  }
  if (wide.Is<BinaryType>()) {
    return narrow.Is<StringType>() || (narrow.Is<FixedType>() && !dialect.has_wire);
  }
  const auto* integer = narrow.As<IntegerType>();
  if (integer == nullptr) return false;
  const auto* decimal = wide.As<DecimalType>();
  if (decimal == nullptr || !dialect.rescales) return wide.Is<FloatType>();
  const int digits = static_cast<int>(std::to_string(UINT64_MAX >> (64 - integer->bits)).size());
  return !CheckDecimals(*decimal, {digits, 0}, dialect);
}

}  // namespace

std::optional<BreakRule> CheckPromotion(const Type& reader, const Type& writer, Dialect dialect) {
  if (reader.shape.index() == writer.shape.index()) return CheckSameShape(reader, writer, dialect);
  if (Widens(writer, reader, dialect)) return std::nullopt;
  return Widens(reader, writer, dialect) ? kTypeNarrowed : kTypeMismatch;
}

}  // namespace weir
