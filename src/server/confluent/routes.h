// Confluent's Schema Registry protocol. docs/registry.md says where Weir differs.
#pragma once

#include <vector>

#include "hub/registry/registry.h"
#include "server/http/route.h"

namespace weir::server {

// `registry` must outlive them.
std::vector<Route> ConfluentRoutes(hub::Registry& registry);

}  // namespace weir::server
