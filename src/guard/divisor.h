#pragma once

#include <cstdint>

#include "base/result.h"
#include "contract/number.h"

namespace weir {

// The step of a `multipleOf`, in exact decimal arithmetic.
class Divisor {
 public:
  // `step` is above 0.
  static Result<Divisor> Make(const Number& step);

  // What a count of units of 10^-scale must be a multiple of.
  Int128 InUnits(int64_t scale) const;

  // Takes a float of `bits` for the shortest decimal that gives it, so 0.1 divides 0.3.
  bool Divides(double value, int bits) const;

 private:
  // The step is cofactor_ * 2^twos_ * 5^fives_.
  Int128 cofactor_ = 0;
  int64_t twos_ = 0;
  int64_t fives_ = 0;
};

}  // namespace weir
