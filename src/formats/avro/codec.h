#pragma once

#include "formats/common/codec.h"

namespace weir::avro {

Codec MakeCodec();

}  // namespace weir::avro
