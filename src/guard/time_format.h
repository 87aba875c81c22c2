#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "contract/contract.h"

namespace weir {

// A date, a time of day or both, as text gave them.
struct ClockReading {
  int64_t seconds = 0;  // on its own clock, from 1970-01-01; from midnight if it has no date
  int32_t nanos = 0;
  std::optional<int32_t> offset;  // of that clock from UTC, in seconds
};

// Reads text strictly: 30 February is no date. The calendar is the proleptic Gregorian.
class TimeFormat {
 public:
  // A pattern of Java's DateTimeFormatter, with English names.
  static Result<TimeFormat> Compile(std::string_view pattern);
  // ISO 8601 for a date, a timestamp or a time. Seconds and the offset are optional.
  static TimeFormat Iso(LogicalType type);

  std::optional<ClockReading> Parse(std::string_view text) const;

 private:
  struct Part {
    char letter;       // a pattern's letter, '[' or ']'; or 0 for a literal
    int count;         // how often the letter is repeated, or the literal's byte
    int reserved = 0;  // the digits that belong to the numbers that follow at once
  };
  struct Fields;

  static Result<TimeFormat> Tokenize(std::string_view pattern);
  // Reads the parts from `index` to the end of their section, and moves `index` past it.
  bool ReadSection(size_t& index, std::string_view& text, Fields& fields) const;

  std::vector<Part> parts_;
};

}  // namespace weir
