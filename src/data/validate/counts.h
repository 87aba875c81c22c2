#pragma once

#include <cstdint>
#include <vector>

namespace weir::data {

struct Counts {
  int64_t rows = 0;
  int64_t failed = 0;            // rows that break a rule, if only one that warns
  int64_t held = 0;              // those of them that may not be written
  std::vector<int64_t> by_rule;  // the rows blamed or measured; numbered as in Failure

  void Add(const Counts& other) {
    rows += other.rows;
    failed += other.failed;
    held += other.held;
    for (size_t i = 0; i < by_rule.size(); ++i) by_rule[i] += other.by_rule[i];
  }
};

}  // namespace weir::data
