// Keeps out web pages. A browser lets any page send requests to loopback, and adds the Basic
// credentials that it remembers.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "server/http/message.h"

namespace weir::server {

// The refusal, if a browser says that a page of another origin made the request.
std::optional<Response> RefuseOtherOrigin(const Request& request);

// The refusal, if the request calls the server by a name that is not its own. A page whose DNS
// name was pointed at this machine is of the same origin, and only its Host gives it away.
std::optional<Response> RefuseOtherHost(const Request& request,
                                        std::span<const std::string> host_names);

}  // namespace weir::server
