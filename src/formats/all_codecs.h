#pragma once

#include <vector>

#include "formats/common/codec.h"

namespace weir {

// In the order in which they are asked whether they know a file.
const std::vector<Codec>& AllCodecs();

const Codec& CodecOf(SchemaFormat format);

}  // namespace weir
