#pragma once

#include "formats/common/writing.h"
#include "formats/sql/dialect.h"

namespace weir::sql {

// A script that creates each of the schema's parts as a table. `dialect` is one that is written.
Result<Conversion> Write(const Schema& schema, Dialect dialect);

// For the table of one of the schema's parts. A namespace or a package is no schema of a database.
QualifiedName WantedName(const Schema& schema, const std::string& name);

}  // namespace weir::sql
