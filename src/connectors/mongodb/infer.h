#pragma once

#include "base/json.h"
#include "connectors/mongodb/sample.h"

namespace weir::connectors::mongodb {

// A $jsonSchema that the sample fits. It says nothing that a count could change but which fields
// are required, and which keys are data.
Json InferValidator(Sample sample);

}  // namespace weir::connectors::mongodb
