#pragma once

#include <vector>

#include "hub/service/alerter.h"
#include "server/http/route.h"

namespace weir::server {

// Makes those of Confluent's `routes` that write raise an alert when they answer that a schema is
// incompatible or that the write is not permitted. `alerter` must outlive them.
void AlertOnRefusals(std::vector<Route>& routes, hub::Alerter& alerter);

}  // namespace weir::server
