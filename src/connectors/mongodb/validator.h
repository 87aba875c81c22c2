// MongoDB's $jsonSchema, which is draft 4 with BSON's types.
#pragma once

#include "base/json.h"

namespace weir::connectors::mongodb {

// The $jsonSchema that every document must satisfy by a collection's `validator`; else null.
Json JsonSchemaIn(const Json& validator);

// The same as standard JSON Schema. Each `bsonType` stays, beside the keywords that say as much.
Json ToJsonSchema(const Json& schema);

}  // namespace weir::connectors::mongodb
