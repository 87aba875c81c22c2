#include "compare/jsonschema/numbers.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace weir::jsonschema {
namespace {

// Up to here a long double holds every whole number.
constexpr long double kExactWholes = 18446744073709551616.0L;
constexpr long double kLargest = std::numeric_limits<double>::max();

// Fifteen digits drop the noise of multiplying fractions, and survive being read as a double.
Json Spell(long double number) {
  const bool is_whole = std::floor(number) == number && std::abs(number) <= kExactWholes;
  return Json::Number(is_whole ? Format("{:.0f}", number + 0.0L) : Format("{:.15g}", number));
}

long double CommonMultiple(long double a, long double b) {
  constexpr int kMostFactor = 1000;
  for (int factor = 1; factor <= kMostFactor; ++factor) {
    const long double multiple = Magnitude(Spell(std::max(a, b) * factor));
    if (IsMultiple(multiple, std::min(a, b))) return multiple;
  }
  return a * b;
}

}  // namespace

void OfferNumbers(const Nodes& shapes, Kinds kinds, const std::function<bool(Json)>& offer) {
  long double low = -kLargest;
  long double high = kLargest;
  long double step = 0;
  size_t tries = 8;
  for (const Node* shape : shapes) {
    if (shape->excluded != nullptr) tries += shape->excluded->values.size();
    if (shape->multiple_of != nullptr) {
      const long double divisor = Magnitude(*shape->multiple_of);
      step = step == 0 ? divisor : CommonMultiple(step, divisor);
    }
    for (const Limit& limit : shape->limits) {
      if (limit.kind->measure != Measure::kValue) continue;
      if (limit.kind->is_upper) high = std::min(high, limit.value);
      if (!limit.kind->is_upper) low = std::max(low, limit.value);
    }
  }
  if (low > high) return;
  const long double start = std::clamp(0.0L, low, high);
  std::vector<long double> steps;
  if ((kinds & kIntegers) != 0) steps.push_back(step == 0 ? 1 : CommonMultiple(step, 1));
  if ((kinds & kFractions) != 0 && step != 0) steps.push_back(step);
  if ((kinds & kFractions) != 0 && step == 0) {
    for (const long double size : {0.5L, 0.1L, 0.01L, 0.001L, 1e-7L, (high - low) / 7}) {
      steps.push_back(size);
    }
  }
  // Far from zero, small steps are lost in rounding.
  if (std::abs(start) > 1e15L && step == 0) steps.push_back(std::abs(start));
  for (const long double size : steps) {
    for (size_t i = 0; i < 2 * tries && size > 0; ++i) {
      const size_t distance = (i + 1) / 2;
      const long double count = std::round(start / size) + (i % 2 == 1 ? 1.0L : -1.0L) * distance;
      Json number = Spell(count * size);
      const long double spelt = Magnitude(number);
      if (low <= spelt && spelt <= high && offer(std::move(number))) return;
    }
  }
  if (low == high) offer(Json::Number(Format("{}", static_cast<double>(low))));
}

}  // namespace weir::jsonschema
