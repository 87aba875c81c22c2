#pragma once

#include "base/json.h"
#include "base/result.h"
#include "contract/contract.h"

namespace weir {

// Reads a property's logicalType, logicalTypeOptions and enum into its type and rules. Its nested
// properties must have been read, because the option `required` names them.
Status ReadTypeOptions(const Json& mapping, Property& property);

}  // namespace weir
