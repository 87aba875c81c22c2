// Iceberg's schema JSON, of format versions 1 to 3.
#pragma once

#include "base/json.h"
#include "formats/common/reading.h"
#include "formats/common/writing.h"

namespace weir::iceberg {

// A bare schema, or the current one of table or view metadata, or of a REST response.
Result<Reading> Read(const Json& document);

// Keeps the ids that fields have, and gives the others new ones.
Result<Conversion> Write(const Schema& schema);

}  // namespace weir::iceberg
