#pragma once

#include <string>
#include <string_view>

#include "cli/command.h"

namespace weir::cli {

// --color auto|always|never
Option ColorOption();

enum class Color { kPlain, kBold, kRed, kYellow, kGreen };

// Colours standard output. With `auto`, only if that is a terminal and NO_COLOR is not set.
class Painter {
 public:
  explicit Painter(const Arguments& arguments);

  std::string operator()(Color color, std::string_view text) const;

 private:
  bool enabled_;
};

}  // namespace weir::cli
