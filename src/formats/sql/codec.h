#pragma once

#include "formats/common/codec.h"

namespace weir::sql {

Codec MakeCodec();

}  // namespace weir::sql
