#pragma once

#include "formats/common/codec.h"

namespace weir::bigquery {

Codec MakeCodec();

}  // namespace weir::bigquery
