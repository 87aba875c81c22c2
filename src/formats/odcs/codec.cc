#include "formats/odcs/codec.h"

#include "formats/common/normalize.h"
#include "formats/odcs/reader.h"
#include "formats/odcs/writer.h"

namespace weir::odcs {

Codec MakeCodec() {
  return {.format = SchemaFormat::kOdcs,
          .name = "odcs",
          .suffixes = {".odcs.yaml", ".odcs.yml", ".odcs.json"},
          .knows_tree = [](const Json& tree) { return tree["kind"].text() == "DataContract"; },
          .read = [](Input& input, const ReadContext&) { return input.Tree().and_then(Read); },
          .normalize = SortKeys,
          .write = Write,
          .writes_parts = true};
}

}  // namespace weir::odcs
