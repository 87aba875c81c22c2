#pragma once

#include <functional>
#include <string>
#include <vector>

#include "hub/observations/observer.h"
#include "server/http/route.h"

namespace weir::server {

// Makes those of Confluent's `routes` that serializers call count as a use of their subject.
// `observer` must outlive them.
void CountLookups(std::vector<Route>& routes, hub::Observer& observer);

// Makes the `routes` that write record it when they refuse a schema as incompatible. `state` must
// outlive them.
void CountBreaks(std::vector<Route>& routes, state::Database& state,
                 const std::function<void(const std::string&)>& warn);

}  // namespace weir::server
