#pragma once

#include "formats/common/codec.h"

namespace weir::iceberg {

Codec MakeCodec();

}  // namespace weir::iceberg
