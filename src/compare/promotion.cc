#include "compare/promotion.h"

#include "compare/table_evolution.h"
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
  const bool has_parameters =
      reader.Is<FixedType>() || reader.Is<IntervalType>() || reader.Is<GeometryType>();
  return Unless(!has_parameters || DetailedTypeName(reader) == DetailedTypeName(writer),
                kTypeMismatch);
}

// Of its greatest value.
int Digits(const IntegerType& integer) {
  const int unused_bits = 64 - integer.bits + (integer.is_signed ? 1 : 0);
  return static_cast<int>(std::to_string(UINT64_MAX >> unused_bits).size());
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
  if (wide.Is<VariantType>()) return !dialect.has_wire && dialect.rescales;
  if (const auto* whole = narrow.As<DecimalType>(); whole != nullptr && dialect.rescales) {
    const auto* integer = wide.As<IntegerType>();
    return integer != nullptr && integer->is_signed && whole->scale == 0 && whole->precision &&
           *whole->precision < Digits(*integer);
  }
  const auto* integer = narrow.As<IntegerType>();
  if (integer == nullptr) return false;
  const auto* decimal = wide.As<DecimalType>();
  if (decimal == nullptr || !dialect.rescales) return wide.Is<FloatType>();
  return !CheckDecimals(*decimal, {Digits(*integer), 0}, dialect);
}

Failure CheckValues(const Type& reader, const Type& writer, Dialect dialect) {
  if (reader.shape.index() == writer.shape.index()) return CheckSameShape(reader, writer, dialect);
  if (Widens(writer, reader, dialect)) return std::nullopt;
  return Widens(reader, writer, dialect) ? kTypeNarrowed : kTypeMismatch;
}

}  // namespace

std::optional<BreakRule> CheckPromotion(const Type& reader, const Type& writer, Dialect dialect) {
  const Failure failure = CheckValues(reader, writer, dialect);
  if (dialect.table == Dialect::Table::kNone) return failure;
  if (DetailedTypeName(reader) == DetailedTypeName(writer)) return std::nullopt;
  if (TablePromotes(writer, reader, dialect.table)) return std::nullopt;
  if (TablePromotes(reader, writer, dialect.table)) return kTypeNarrowed;
  return failure.value_or(kPromotionNotAllowed);
}

}  // namespace weir
