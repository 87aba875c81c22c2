#include "compare/table_evolution.h"

#include "compare/pairing.h"

namespace weir {
namespace {

using enum Dialect::Table;

bool DecimalGrows(const DecimalType& from, const DecimalType& to, Dialect::Table table) {
  const int more_digits = to.precision.value_or(0) - from.precision.value_or(0);
  const int more_scale = to.scale - from.scale;
  return more_digits >= more_scale && (table == kDelta ? more_scale >= 0 : more_scale == 0);
}

bool IntegerGrows(const IntegerType& from, const Type& to, Dialect::Table table) {
  if (const auto* integer = to.As<IntegerType>()) return integer->bits > from.bits;
  if (table != kDelta) return false;
  if (const auto* real = to.As<FloatType>()) return real->bits == 64 && from.bits <= 32;
  // Parquet stores every integer of up to 32 bits as one of 32.
  const auto* decimal = to.As<DecimalType>();
  return decimal != nullptr && DecimalGrows({from.bits <= 32 ? 10 : 20, 0}, *decimal, table);
}

}  // namespace

bool TablePromotes(const Type& from, const Type& to, Dialect::Table table) {
  if (const auto* integer = from.As<IntegerType>()) return IntegerGrows(*integer, to, table);
  if (from.Is<FloatType>() && to.Is<FloatType>()) {
    return to.As<FloatType>()->bits > from.As<FloatType>()->bits;
  }
  if (from.Is<DecimalType>() && to.Is<DecimalType>()) {
    return DecimalGrows(*from.As<DecimalType>(), *to.As<DecimalType>(), table);
  }
  return from.Is<DateType>() && to.Is<TimestampType>() && !to.As<TimestampType>()->is_instant;
}

std::string_view PromotionCondition(const Type& from, const Type& to, Dialect::Table table) {
  if (table == kNone || !TablePromotes(from, to, table)) return "";
  if (table == kDelta) return "needs delta.enableTypeWidening";
  return from.Is<DateType>() ? "needs format version 3" : "";
}

bool HasSameKeyFields(const Type& a, const Type& b, Dialect dialect) {
  const Sides<StructType> structs{a.As<StructType>(), b.As<StructType>()};
  if (!structs.both()) return true;
  return std::ranges::all_of(PairUp(structs, dialect), [dialect](const FieldPair& pair) {
    return pair.fields.both() &&
           HasSameKeyFields(*pair.fields.before->type, *pair.fields.after->type, dialect);
  });
}

}  // namespace weir
