#include "formats/avro/codec.h"

#include "formats/avro/avro.h"

namespace weir::avro {
namespace {

bool KnowsTree(const Json& tree) {
  return tree.is_array() || tree.is_string() || HasAny(tree, {"type", "protocol"});
}

Result<Reading> ReadInput(Input& input, const ReadContext& /*context*/) {
  return input.Tree().and_then(Read);
}

}  // namespace

Codec MakeCodec() {
  return {.format = SchemaFormat::kAvro,
          .name = "avro",
          .suffixes = {".avsc"},
          .knows_tree = KnowsTree,
          .read = ReadInput,
          .normalize = Normalize,
          .write = Write};
}

}  // namespace weir::avro
