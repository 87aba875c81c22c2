#pragma once

#include "formats/common/codec.h"

namespace weir::openapi {

// Swagger 2.0 and OpenAPI 3. The parts are its named schemas, then the bodies that have no name.
Result<Reading> Read(Input& input, const ReadContext& context);

}  // namespace weir::openapi
