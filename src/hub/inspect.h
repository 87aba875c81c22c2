#pragma once

#include "base/json.h"
#include "schema/parts.h"
#include "schema/schema.h"

namespace weir::hub {

// What `weir inspect --format json` prints. `flat` is FlattenParts(schema).
Json InspectionReport(const Schema& schema, const FlatParts& flat);

}  // namespace weir::hub
