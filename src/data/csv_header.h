// Finds a CSV file's header, and with it the delimiter, by the names that the contract expects.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "contract/contract.h"

namespace weir::data {

struct CsvHeader {
  char delimiter = ',';
  std::vector<std::string> names;  // trimmed; a column may have none
  int64_t line = 0;
  int64_t title_lines = 0;  // those above it that are not blank
  bool is_padded = false;   // as in "id, name", where spaces belong to no value
};

// `start` is the file's first lines. `delimiter` is 0 if it is not known.
Result<CsvHeader> FindHeader(std::string_view start, const Property& object, char delimiter);

// Whether it holds only spaces and delimiters.
bool IsBlankRow(std::string_view row, char delimiter);

}  // namespace weir::data
