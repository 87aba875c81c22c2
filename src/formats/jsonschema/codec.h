#pragma once

#include "formats/common/codec.h"

namespace weir::jsonschema {

Codec MakeCodec();

}  // namespace weir::jsonschema
