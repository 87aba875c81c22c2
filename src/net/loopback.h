#pragma once

#include <string_view>

#include "base/text.h"

namespace weir::net {

// By its spelling alone: no name is looked up. An IPv6 address may have its brackets.
inline bool IsLoopbackHost(std::string_view host) {
  if (host.starts_with("127.")) return host.find_first_not_of("0123456789.") == host.npos;
  return EqualsIgnoringCase(host, "localhost") || host == "::1" || host == "[::1]";
}

}  // namespace weir::net
