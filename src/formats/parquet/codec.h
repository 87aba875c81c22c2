#pragma once

#include "formats/common/codec.h"

namespace weir::parquet {

Codec MakeCodec();

}  // namespace weir::parquet
