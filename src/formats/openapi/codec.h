#pragma once

#include "formats/common/codec.h"

namespace weir::openapi {

Codec MakeCodec();

}  // namespace weir::openapi
