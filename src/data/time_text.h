// Dates and times as people write them.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "contract/plan.h"
#include "data/number_text.h"
#include "data/options.h"
#include "guard/timeline.h"

namespace weir::data {

class TimeReader {
 public:
  // Reads the property's `format` and ISO 8601. If it has no format and `order` is given, also what
  // spreadsheets write.
  static Result<TimeReader> Make(const PlannedColumn& column, std::optional<DateOrder> order);

  // `value` is in the column's units.
  Reading Read(std::string_view text, int64_t& value) const;

 private:
  Timeline timeline_;
  bool is_date_ = false;
  std::vector<TimeFormat> formats_;  // the first that reads a text is right
  // Unless the order is unknown, empty: then a text that both read differently is ambiguous.
  std::vector<TimeFormat> day_first_;
  std::vector<TimeFormat> month_first_;
};

}  // namespace weir::data
