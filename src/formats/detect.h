#pragma once

#include "formats/common/codec.h"

namespace weir {

// The format of a file, by its first bytes, its name and its content.
Result<SchemaFormat> DetectFormat(Input& input);

}  // namespace weir
