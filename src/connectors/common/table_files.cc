#include "connectors/common/table_files.h"

#include <algorithm>

namespace weir::connectors {

std::string LastSegment(std::string_view location) {
  while (location.ends_with('/')) location.remove_suffix(1);
  return std::string(location.substr(location.rfind('/') + 1));
}

std::string WithoutPassword(std::string_view location) {
  const size_t scheme = location.find("://");
  if (scheme == std::string_view::npos) return std::string(location);
  const std::string_view rest = location.substr(scheme + 3);
  const size_t at = rest.find('@');
  // Azure's "container@account" has no colon, and a secret key may hold a slash.
  const bool has_password =
      at != std::string_view::npos && rest.find(':') < std::min(at, rest.find('/'));
  return Format("{}://{}", location.substr(0, scheme), rest.substr(has_password ? at + 1 : 0));
}

}  // namespace weir::connectors
