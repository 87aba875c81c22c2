// BigQuery's table schema in JSON.
#pragma once

#include "base/json.h"
#include "formats/common/reading.h"
#include "formats/common/writing.h"

namespace weir::bigquery {

// The list of fields in a document that Read takes; a JSON null if there is none.
const Json& FieldsOf(const Json& document);

// A list of fields, an object that holds one, or a table resource of the REST API.
Result<Reading> Read(const Json& document);

// The list of fields that `bq mk --schema` takes.
Result<Conversion> Write(const Schema& schema);

}  // namespace weir::bigquery
