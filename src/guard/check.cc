#include "guard/check.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/code_points.h"
#include "base/pattern.h"
#include "contract/type_fit.h"
#include "guard/divisor.h"
#include "guard/ff1_text.h"
#include "guard/string_formats.h"
#include "guard/text_set.h"
#include "guard/timeline.h"
#include "schema/spelling.h"

namespace weir {
namespace {

using Measure = InRange::Measure;

constexpr double kInfinity = std::numeric_limits<double>::infinity();

// The one loop. `passes` is given the column and the index of each value that is not NULL.
template <typename Passes>
Check Each(Passes passes, bool null_passes = true) {
  return [passes = std::move(passes), null_passes](const ColumnView& borrowed,
                                                   std::vector<size_t>& failed) mutable {
    const ColumnView column = borrowed;  // a copy, so that its spans stay in registers
    for (size_t i = 0; i < column.size; ++i) {
      if (column.is_null(i) ? !null_passes : !passes(column, i)) [[unlikely]] {
        failed.push_back(i);
      }
    }
  };
}

template <typename Passes>
Check EachText(Passes passes, bool null_passes = true) {
  return Each([passes = std::move(passes)](const ColumnView& column,
                                           size_t i) mutable { return passes(column.text(i)); },
              null_passes);
}

// A value that fails either fails once.
Check Both(Check first, Check second) {
  return [first = std::move(first), second = std::move(second)](
             const ColumnView& column, std::vector<size_t>& failed) mutable {
    const auto start = std::ssize(failed);
    first(column, failed);
    second(column, failed);
    std::sort(failed.begin() + start, failed.end());
    failed.erase(std::unique(failed.begin() + start, failed.end()), failed.end());
  };
}

// The whole numbers that a range allows.
struct Interval {
  Int128 lowest = std::numeric_limits<Int128>::min();
  Int128 highest = std::numeric_limits<Int128>::max();

  bool operator()(Int128 value) const { return value >= lowest && value <= highest; }
};

Result<Number> ReadNumber(const Json& literal) {
  std::optional<Number> number = Number::Parse(literal.text());
  if (!number) return Invalid("'{}' is not a number", literal.text());
  return *std::move(number);
}

// Visits a ValueTest.
class Compiler {
 public:
  explicit Compiler(const PlannedColumn& column) : column_(column), type_(*column.type) {}

  Result<Check> operator()(const NotNull&) {
    return Each([](const ColumnView&, size_t) { return true; }, /*null_passes=*/false);
  }

  Result<Check> operator()(const NotMissing& test) {
    if (column_.encoding == Encoding::kSize || column_.encoding == Encoding::kPresence) {
      return (*this)(NotNull{});
    }
    return Listed(test.values, /*wanted=*/false);
  }

  Result<Check> operator()(const IsValid& test) {
    if (!test.pattern) return Listed(*test.values, /*wanted=*/true);
    if (!IsText(type_)) return Needs("text");
    WEIR_ASSIGN_OR_RETURN(Pattern compiled, Pattern::Compile(*test.pattern));
    Check matches = EachText([pattern = std::move(compiled)](std::string_view text) mutable {
      return pattern.Search(text);
    });
    if (!test.values) return matches;
    WEIR_ASSIGN_OR_RETURN(Check listed, Listed(*test.values, /*wanted=*/true));
    return Both(std::move(matches), std::move(listed));
  }

  Result<Check> operator()(const InRange& range) {
    if (range.measure == Measure::kValue && type_.Is<FloatType>()) return RealRange(range);
    WEIR_RETURN_IF_ERROR(CheckMeasure(range.measure));
    WEIR_ASSIGN_OR_RETURN(const Interval allows, ReadInterval(range));
    if (range.measure != Measure::kLength) return EachWhole(allows);
    if (IsBinary(type_)) {
      return EachText([allows](std::string_view bytes) { return allows(bytes.size()); });
    }
    return EachText([allows](std::string_view text) {
      const std::optional<size_t> length = CountCodePoints(text);
      return length && allows(*length);
    });
  }

  Result<Check> operator()(const MultipleOf& test) {
    if (!IsNumeric()) return Needs("a number");
    WEIR_ASSIGN_OR_RETURN(const Divisor divisor, Divisor::Make(test.step));
    if (const auto* real = type_.As<FloatType>()) {
      return Each([divisor, bits = real->bits](const ColumnView& column, size_t i) {
        return divisor.Divides(column.reals[i], bits);
      });
    }
    return EachWhole([step = divisor.InUnits(Scale())](Int128 value) { return value % step == 0; });
  }

  Result<Check> operator()(const HasFormat& test) {
    if (!IsText(type_)) return Needs("text");
    WEIR_ASSIGN_OR_RETURN(TextTest passes, CompileStringFormat(test.format));
    return EachText(std::move(passes));
  }

  Result<Check> operator()(const IsTime&) { return EachWhole(Interval()); }

  Result<Check> operator()(const UniqueItems&) {
    if (!type_.Is<ListType>()) return Needs("a list");
    return EachWhole(Interval{0, 0});
  }

  Result<Check> operator()(const CanBeProtected&) {
    if (column_.protection->method != Method::kFf1) return EachText(IsValidText);
    return EachText([layout = Ff1Layout(*column_.protection)](std::string_view text) {
      return layout.Judge(text) == Ff1Layout::Fit::kFits;
    });
  }

 private:
  std::unexpected<Error> Needs(std::string_view what) const {
    return Invalid("it needs {}, and the column is {}", what, TypeName(type_));
  }

  bool IsNumeric() const {
    return type_.Is<IntegerType>() || type_.Is<DecimalType>() || type_.Is<FloatType>();
  }

  int Scale() const { return type_.Is<DecimalType>() ? type_.As<DecimalType>()->scale : 0; }

  Status CheckMeasure(Measure measure) const {
    if (measure == Measure::kValue && !IsNumeric() && !IsTemporal(column_)) {
      return Needs("a number or a time");
    }
    if (measure == Measure::kLength && column_.encoding != Encoding::kBytes) return Needs("text");
    if (measure == Measure::kItems && !type_.Is<ListType>()) return Needs("a list");
    if (measure == Measure::kProperties && !type_.Is<StructType>() && !type_.Is<MapType>()) {
      return Needs("a struct or a map");
    }
    return {};
  }

  // Gives `passes` each value as a whole number of the column's units.
  template <typename Passes>
  Result<Check> EachWhole(const Passes& passes, bool null_passes = true) const {
    if (column_.encoding == Encoding::kBytes) {
      WEIR_ASSIGN_OR_RETURN(Timeline timeline, Timeline::Make(column_));
      return EachText([passes, timeline = std::move(timeline)](std::string_view text) {
        const std::optional<Int128> nanos = timeline.ReadValue(text);
        return nanos && passes(*nanos);
      });
    }
    if (column_.encoding == Encoding::kDecimal) {
      return Each([passes](const ColumnView& c, size_t i) { return passes(c.decimals[i]); },
                  null_passes);
    }
    return Each([passes](const ColumnView& c, size_t i) { return passes(c.integers[i]); },
                null_passes);
  }

  Result<Units> ReadUnits(const Json& literal) const {
    if (IsTemporal(column_)) {
      WEIR_ASSIGN_OR_RETURN(const Timeline timeline, Timeline::Make(column_));
      return timeline.ReadLiteral(literal.text());
    }
    if (type_.Is<BooleanType>()) {
      if (literal.text() == "true" || literal.text() == "false")
        return Units{literal.text() == "true"};
      return Invalid("'{}' is not true or false", literal.text());
    }
    WEIR_ASSIGN_OR_RETURN(const Number number, ReadNumber(literal));
    return number.Scaled(Scale());
  }

  Result<double> ReadReal(const Json& literal) const {
    WEIR_ASSIGN_OR_RETURN(const Number number, ReadNumber(literal));
    return number.ToReal(type_.As<FloatType>()->bits);
  }

  Result<Interval> ReadInterval(const InRange& range) const {
    Interval interval;
    if (!range.lower.is_null()) {
      WEIR_ASSIGN_OR_RETURN(const Units units, ReadUnits(range.lower));
      interval.lowest = units.floor + (units.exact && !range.exclusive ? 0 : 1);
    }
    if (!range.upper.is_null()) {
      WEIR_ASSIGN_OR_RETURN(const Units units, ReadUnits(range.upper));
      interval.highest = units.floor - (units.exact && range.exclusive ? 1 : 0);
    }
    return interval;
  }

  Result<Check> RealRange(const InRange& range) const {
    const auto read = [&](const Json& bound, double outwards) -> Result<double> {
      if (bound.is_null()) return outwards;
      WEIR_ASSIGN_OR_RETURN(const double value, ReadReal(bound));
      return range.exclusive ? std::nextafter(value, -outwards) : value;
    };
    WEIR_ASSIGN_OR_RETURN(const double lowest, read(range.lower, -kInfinity));
    WEIR_ASSIGN_OR_RETURN(const double highest, read(range.upper, kInfinity));
    // NaN fails both comparisons.
    return Each([=](const ColumnView& c, size_t i) {
      return c.reals[i] >= lowest && c.reals[i] <= highest;
    });
  }

  // Passes the values that are among `literals` if `wanted`; if not, the others but for NULL. A
  // literal of another type is an error if it is wanted: 'N/A' is merely never a missing number.
  Result<Check> Listed(const std::vector<Json>& literals, bool wanted) const {
    if (column_.encoding == Encoding::kBytes) return ListedText(literals, wanted);
    if (column_.encoding == Encoding::kReal) return ListedReals(literals, wanted);
    if (column_.encoding != Encoding::kInteger && column_.encoding != Encoding::kDecimal) {
      return Needs("text, a number, a boolean or a time");
    }
    std::vector<Int128> values;
    for (const Json& literal : literals) {
      const Result<Units> units = ReadUnits(literal);
      if (!units && wanted) return std::unexpected(units.error());
      if (units && units->exact) values.push_back(units->floor);
    }
    std::ranges::sort(values);
    return EachWhole([=](Int128 v) { return std::ranges::binary_search(values, v) == wanted; },
                     wanted);
  }

  Result<Check> ListedReals(const std::vector<Json>& literals, bool wanted) const {
    std::vector<double> values;
    bool lists_nan = false;
    for (const Json& literal : literals) {
      const Result<double> value = ReadReal(literal);
      const bool is_nan = literal.text() == "NaN" || literal.text() == ".nan";
      if (!value && !is_nan && wanted) return std::unexpected(value.error());
      if (value) values.push_back(*value);
      lists_nan |= is_nan;
    }
    std::ranges::sort(values);
    return Each(
        [=](const ColumnView& c, size_t i) {
          const double v = c.reals[i];
          return (std::isnan(v) ? lists_nan : std::ranges::binary_search(values, v)) == wanted;
        },
        wanted);
  }

  static Check ListedText(const std::vector<Json>& literals, bool wanted) {
    std::vector<std::string> values;
    values.reserve(literals.size());
    for (const Json& literal : literals) values.push_back(literal.text());
    return EachText([listed = TextSet(values),
                     wanted](std::string_view text) { return listed.contains(text) == wanted; },
                    wanted);
  }

  const PlannedColumn& column_;
  const Type& type_;
};

}  // namespace

Result<Check> CompileCheck(const ValueTest& test, const PlannedColumn& column) {
  return std::visit(Compiler(column), test);
}

}  // namespace weir
