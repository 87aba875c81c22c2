#include "formats/odcs/codec.h"

#include "formats/odcs/writer.h"

namespace weir::odcs {

Codec MakeCodec() { return {.format = SchemaFormat::kOdcs, .name = "odcs", .write = Write}; }

}  // namespace weir::odcs
