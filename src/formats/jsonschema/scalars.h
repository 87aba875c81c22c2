// The model's scalars as JSON Schema keywords, and their values as JSON.
#pragma once

#include <optional>

#include "base/json.h"
#include "formats/jsonschema/keywords.h"
#include "schema/schema.h"

namespace weir::jsonschema {

// The type that the object `keywords` gives to values of `kind`: booleans, integers, numbers or
// strings. The attributes of its carrier are `type` and those keywords that had a say in it.
Type ReadScalar(Kinds kind, const Json& keywords);
// Keywords that ReadScalar takes for `type`.
Json WriteScalar(const Type& type);

// A value in the model's spelling from JSON's, and the reverse; nothing if it does not fit.
std::optional<Json> ReadValue(const Field& field, const Json& value);
std::optional<Json> WriteValue(const Field& field, const Json& value);

}  // namespace weir::jsonschema
