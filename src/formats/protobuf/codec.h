#pragma once

#include "formats/common/codec.h"

namespace weir::protobuf {

Codec MakeCodec();

}  // namespace weir::protobuf
