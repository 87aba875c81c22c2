#include "base/result.h"

namespace weir {

std::string FormatArgs(std::string_view format, std::format_args args) {
  return std::vformat(format, args);
}

}  // namespace weir
