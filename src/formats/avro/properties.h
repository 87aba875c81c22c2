// What the model knows of a field and Avro's specification does not, as attributes: `tags`, and
// `constraints`, whose keys are maxLength, padded, keyPosition and those of ValueRules.
//
// An array or a map holds its element's, key's or value's, and its doc, under a prefix:
// `element-tags`, `value-doc`.
#pragma once

#include <string_view>

#include "base/json.h"
#include "schema/schema.h"

namespace weir::avro {

void PutProperties(std::string_view prefix, const Field& field, Json& holder);

// Moves them from `attributes` into `field`. One that has another form is somebody else's, and
// stays.
void TakeProperties(std::string_view prefix, Json& attributes, Field& field);

}  // namespace weir::avro
