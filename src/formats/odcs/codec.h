#pragma once

#include "formats/common/codec.h"

namespace weir::odcs {

Codec MakeCodec();

}  // namespace weir::odcs
