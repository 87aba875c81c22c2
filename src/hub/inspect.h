#pragma once

#include "base/json.h"
#include "schema/schema.h"
#include "schema/walk.h"

namespace weir::hub {

// What `weir inspect --format json` prints. `flat` is Flatten(schema).
Json InspectionReport(const Schema& schema, const FlatSchema& flat);

}  // namespace weir::hub
