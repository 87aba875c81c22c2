// What an API's caller may make the server connect to, and with which of its variables.
#pragma once

#include <span>
#include <string>

#include "config/config.h"

namespace weir::hub {

// Empty if nothing speaks against `source`. It must not reach a host that is not among `hosts`,
// name any but a WEIR_SOURCE_* variable, or take one elsewhere than `config` sends it.
Result<std::string> WhyForbidden(const Source& source, const Config& config,
                                 std::span<const std::string> hosts);

}  // namespace weir::hub
