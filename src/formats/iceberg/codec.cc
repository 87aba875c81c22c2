#include "formats/iceberg/codec.h"

#include "formats/common/normalize.h"
#include "formats/iceberg/iceberg.h"

namespace weir::iceberg {
namespace {

bool KnowsTree(const Json& tree) {
  if (HasAny(tree, {"format-version"}) || HasAny(tree["metadata"], {"format-version"})) return true;
  // Spark too calls its root "struct".
  if (tree["type"].text() != "struct") return false;
  if (HasAny(tree, {"schema-id", "identifier-field-ids"})) return true;
  for (const Json& field : tree["fields"].items()) {
    if (HasAny(field, {"nullable", "metadata"})) return false;
    if (HasAny(field, {"id", "required"})) return true;
  }
  return false;
}

}  // namespace

Codec MakeCodec() {
  return {.format = SchemaFormat::kIceberg,
          .name = "iceberg",
          .knows_tree = KnowsTree,
          .read = [](Input& input, const ReadContext&) { return input.Tree().and_then(Read); },
          .normalize = NormalizeTableSchema,
          .write = [](const Schema& schema, const WriteOptions&) { return Write(schema); }};
}

}  // namespace weir::iceberg
