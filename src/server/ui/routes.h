// The web UI's files, under /ui. They hold nothing of the store, so anyone may have them.
#pragma once

#include <functional>
#include <vector>

#include "server/http/route.h"

namespace weir::server {

std::vector<Route> UiRoutes(const std::function<ServerSettings()>& settings);

}  // namespace weir::server
