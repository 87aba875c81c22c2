#pragma once

#include <string>
#include <string_view>

namespace weir {

// `text`, with \n for each \r\n and each lone \r.
inline std::string WithLineFeeds(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  for (size_t i = 0; i < text.size(); ++i) {
    if (!text.substr(i).starts_with("\r\n")) result += text[i] == '\r' ? '\n' : text[i];
  }
  return result;
}

}  // namespace weir
