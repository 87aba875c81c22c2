#pragma once

#include <cstddef>

#include "base/limits.h"
#include "base/result.h"

namespace weir::jsonschema {

// Merging schemas can multiply them. This holds the work of it in proportion to the input.
class Budget {
 public:
  // `values` is how many JSON values the documents hold.
  explicit Budget(size_t values) : allowed_(20 * kMaxFields + 4 * values) {}

  void Spend(size_t steps) { spent_ += steps; }
  Status Check() const {
    if (spent_ <= allowed_) return {};
    return Fail(ErrorKind::kLimit,
                "its allOf, anyOf and oneOf unfold beyond the limit of {} fields", kMaxFields);
  }

 private:
  size_t allowed_;
  size_t spent_ = 0;
};

}  // namespace weir::jsonschema
