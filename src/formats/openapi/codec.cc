#include "formats/openapi/codec.h"

#include "formats/common/normalize.h"
#include "formats/openapi/reader.h"

namespace weir::openapi {
namespace {

// The last is a fragment that other files refer to.
bool KnowsTree(const Json& tree) {
  return !tree["openapi"].text().empty() || !tree["swagger"].text().empty() ||
         (!HasAny(tree, {"$schema", "type", "asyncapi"}) &&
          HasAny(tree["components"], {"schemas", "responses", "requestBodies", "parameters"}));
}

}  // namespace

Codec MakeCodec() {
  return {.format = SchemaFormat::kOpenApi,
          .name = "openapi",
          .knows_tree = KnowsTree,
          .read = Read,
          .normalize = SortKeys};
}

}  // namespace weir::openapi
