#pragma once

#include "formats/common/codec.h"

namespace weir::spark {

Codec MakeCodec();

}  // namespace weir::spark
