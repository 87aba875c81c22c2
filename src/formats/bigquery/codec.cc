#include "formats/bigquery/codec.h"

#include <algorithm>

#include "formats/bigquery/bigquery.h"
#include "formats/common/normalize.h"

namespace weir::bigquery {
namespace {

bool IsColumn(const Json& field) {
  return field["name"].is_string() && !HasAny(field, {"nullable", "required"});
}

// A list of these is an Avro union.
bool IsAvroDefinition(const Json& field) {
  const std::string& type = field["type"].text();
  return !HasAny(field, {"mode", "description"}) &&
         (type == "record" || type == "error" || type == "enum" || type == "fixed");
}

bool KnowsTree(const Json& tree) {
  if (tree["kind"].text() == "bigquery#table" || HasAny(tree, {"tableReference"})) return true;
  if (HasAny(tree, {"type", "name", "namespace"}) || HasAny(tree["schema"], {"type"})) return false;
  const Json& list = FieldsOf(tree);
  const std::vector<Json>& fields = list.items();
  if (fields.empty()) return list.is_array();
  return std::ranges::all_of(fields, IsColumn) && !std::ranges::all_of(fields, IsAvroDefinition);
}

}  // namespace

Codec MakeCodec() {
  return {.format = SchemaFormat::kBigQuery,
          .name = "bigquery",
          .knows_tree = KnowsTree,
          .read = [](Input& input, const ReadContext&) { return input.Tree().and_then(Read); },
          .normalize = SortKeys,
          .write = [](const Schema& schema, const WriteOptions&) { return Write(schema); }};
}

}  // namespace weir::bigquery
