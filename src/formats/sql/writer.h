#pragma once

#include "formats/common/writing.h"
#include "formats/sql/dialect.h"

namespace weir::sql {

// A script that creates each of the schema's parts as a table. `dialect` is one that is written.
Result<Conversion> Write(const Schema& schema, Dialect dialect);

}  // namespace weir::sql
