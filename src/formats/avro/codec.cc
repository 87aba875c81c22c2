#include "formats/avro/codec.h"

#include <unordered_set>

#include "base/json_scan.h"
#include "formats/avro/avro.h"
#include "formats/avro/container.h"
#include "formats/avro/idl.h"
#include "formats/avro/linker.h"
#include "formats/avro/names.h"
#include "schema/spelling.h"

namespace weir::avro {
namespace {

bool KnowsTree(const Json& tree) {
  return tree.is_array() || tree.is_string() || HasAny(tree, {"type", "protocol"});
}

Result<Reading> ReadContainer(std::string_view file) {
  WEIR_ASSIGN_OR_RETURN(const std::string_view text, ContainerSchema(file));
  Input header(text, "header.avsc");
  return In("the schema in its header",
            header.Tree().and_then([](const Json& tree) { return Read(tree); }));
}

// Other files are asked only for a schema that is not whole without them.
Result<Reading> ReadSchemaJson(const Json& tree, const std::string& file, Importer& importer) {
  Result<Reading> alone = Read(tree);
  if (alone || alone.error().kind == ErrorKind::kLimit) return alone;
  const Json unit = Json::Object({{"schema", tree}});
  Linker linker(importer);
  if (!linker.AddMain(unit, file)) return alone;
  WEIR_ASSIGN_OR_RETURN(const Json linked, linker.Link(unit["schema"], ""));
  return linker.origins().empty() ? alone : Read(linked, linker.origins());
}

// The types of a message's parameters, result and errors.
std::vector<const Json*> TypesOf(const Json& message) {
  std::vector<const Json*> types;
  for (const Json& parameter : message["request"].items()) types.push_back(&parameter["type"]);
  for (const Json& error : message["errors"].items()) types.push_back(&error);
  if (const Json* response = message.Find("response")) types.push_back(response);
  return types;
}

// Every named type of a protocol or an IDL file, as parts.
Result<Reading> ReadTypes(const Json& unit, Linker& linker) {
  std::vector<std::string> names;
  std::unordered_set<std::string> seen;
  for (const std::string& name : linker.declared()) {
    if (seen.insert(name).second) names.push_back(name);
  }
  if (names.empty()) {
    const std::string name = MakeName(ShortName(unit["protocol"].text()));
    WEIR_ASSIGN_OR_RETURN(
        Reading empty,
        Read(Json::Object({{"type", "record"}, {"name", name}, {"fields", Json::Array()}})));
    empty.warnings.push_back({"no_types", "", "the file defines no named type"});
    return empty;
  }
  WEIR_ASSIGN_OR_RETURN(const Json linked,
                        linker.Link(names.size() == 1 ? Json(names[0]) : StringList(names), ""));
  WEIR_ASSIGN_OR_RETURN(Reading reading, Read(linked, linker.origins()));
  for (const std::string& name : names) {
    if (!reading.schema.named_types.contains(name)) return Invalid("'{}' cannot name a type", name);
  }
  reading.schema.name = names.front();
  reading.schema.root = {.type = reading.schema.named_types.at(names.front())};
  if (names.size() > 1) reading.schema.parts = std::move(names);
  return reading;
}

Result<Reading> ReadUnit(const Json& unit, const std::string& file, Importer& importer) {
  Linker linker(importer);
  WEIR_RETURN_IF_ERROR(linker.AddMain(unit, file));
  const std::string space = NamespaceOfUnit(unit);
  const bool has_types = !linker.declared().empty();
  WEIR_ASSIGN_OR_RETURN(Reading all, ReadTypes(unit, linker));
  for (const auto& [name, message] : unit["messages"].members()) {
    for (const Json* type : TypesOf(message)) WEIR_RETURN_IF_ERROR(linker.CheckNames(*type, space));
  }
  if (!HasAny(unit, {"schema"})) return all;
  WEIR_ASSIGN_OR_RETURN(const Json linked, linker.Link(unit["schema"], space));
  WEIR_ASSIGN_OR_RETURN(Reading main, Read(linked, linker.origins()));
  if (has_types) main.schema.named_types.merge(all.schema.named_types);
  return main;
}

// The usual file, a valid schema that stands alone. A tree of its own need not be copied into the
// Reading, as the input's would.
std::optional<Reading> ReadPlainSchema(Input& input) {
  if (!input.Text() || input.HasSuffix(".avdl")) return std::nullopt;
  std::optional<Json> tree = ScanPlainJson(*input.Text());
  if (!tree || IsProtocol(*tree)) return std::nullopt;
  Result<Reading> reading = Read(*std::move(tree));
  if (!reading) return std::nullopt;
  return *std::move(reading);
}

Result<Reading> ReadInput(Input& input, const ReadContext& context) {
  if (input.bytes().starts_with(kContainerMagic)) return ReadContainer(input.bytes());
  if (input.bytes().starts_with(kSingleObjectMagic)) return RefuseSingleObject(input.bytes());
  if (std::optional<Reading> plain = ReadPlainSchema(input)) return *std::move(plain);
  if (!IsIdl(input) && input.Tree() && !IsProtocol(*input.Tree())) {
    return ReadSchemaJson(*input.Tree(), input.name(), context.importer);
  }
  WEIR_ASSIGN_OR_RETURN(const Json unit, ParseUnit(input));
  return ReadUnit(unit, input.name(), context.importer);
}

}  // namespace

Codec MakeCodec() {
  return {.format = SchemaFormat::kAvro,
          .name = "avro",
          .magic = {kContainerMagic, kSingleObjectMagic},
          .suffixes = {".avsc", ".avpr", ".avdl"},
          .knows_tree = KnowsTree,
          .knows_text = StartsLikeIdl,
          .read = ReadInput,
          .normalize = Normalize,
          .write = Write};
}

}  // namespace weir::avro
