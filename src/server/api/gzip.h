#pragma once

#include <string>

#include "server/http/message.h"

namespace weir::server::api {

// The request's body without its Content-Encoding. Inflated, it must fit the limit of a request.
Result<std::string> PlainBody(const Request& request);

}  // namespace weir::server::api
