// Numbers as people write them: 1,234.5 or 1.234,5 or 1 234,5.
#pragma once

#include <string>
#include <string_view>

namespace weir::data {

enum class Reading { kFits, kUnfit, kAmbiguous };

struct NumberStyle {
  char mark = '.';       // the decimal mark, or 0 if each value must show it
  bool grouped = false;  // whether thousands may be set apart
  // Without a mark, whether 1.234 is less than 2. 1,234 is ambiguous either way.
  bool trusts_point = false;
};

// The decimal mark that `text` can only be written with, or 0.
char EvidentMark(std::string_view text);

// Respells `text` in `plain` as a program would write it. Whether that is a number is left open.
Reading ToPlainNumber(std::string_view text, const NumberStyle& style, std::string& plain);

}  // namespace weir::data
