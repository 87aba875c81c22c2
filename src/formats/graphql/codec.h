#pragma once

#include "formats/common/codec.h"

namespace weir::graphql {

Codec MakeCodec();

}  // namespace weir::graphql
