// Reads the rules that an object or a property lists under `quality` and `relationships`.
#pragma once

#include "base/json.h"
#include "base/result.h"
#include "contract/contract.h"

namespace weir {

// Adds to `owner.rules`. `is_object` is for the contract's own objects, which stand for tables.
Status ReadQuality(const Json& mapping, bool is_object, Property& owner);
Status ReadRelationships(const Json& mapping, bool is_object, Property& owner);

}  // namespace weir
