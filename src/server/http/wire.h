// A response's bytes.
#pragma once

#include <string>

#include "server/http/message.h"

namespace weir::server {

// Appends the status line, the headers and the empty line.
void AppendHead(const Response& response, bool keep_alive, std::string& out);

}  // namespace weir::server
