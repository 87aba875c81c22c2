#pragma once

#include <functional>

#include "hub/deploy/import_mode.h"
#include "hub/deploy/plan.h"

namespace weir::hub {

struct Destination {
  registry::Client& client;
  ImportMode* import_mode = nullptr;  // null if the registry numbers the schemas
};

// Registers each step that is due, and reads it back. What the registry refuses becomes a conflict;
// any other failure ends the push, as an error of `go_on` does. Either way, modes are put back.
Status Push(RegionPlan& plan, const Inventory& inventory, const Destination& destination,
            const std::function<Status()>& go_on);

}  // namespace weir::hub
