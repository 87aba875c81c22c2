#include "formats/jsonschema/codec.h"

#include <algorithm>
#include <cctype>
#include <unordered_set>

#include "base/text.h"
#include "formats/common/normalize.h"
#include "formats/jsonschema/jsonschema.h"
#include "formats/jsonschema/keywords.h"
#include "formats/jsonschema/uri.h"

namespace weir::jsonschema {
namespace {

bool HoldsSchemas(const Json& json) {
  const auto is_schema = [](const Json::Member& member) {
    return member.value.is_object() || member.value.is_bool();
  };
  return !json.members().empty() && std::ranges::all_of(json.members(), is_schema);
}

// Avro also has "string", "boolean", "null" and "array", and keeps what only it could mean.
bool KnowsTree(const Json& tree) {
  if (tree["$schema"].is_string() || tree["$id"].is_string() || tree["$ref"].is_string()) {
    return true;
  }
  const Json& type = tree["type"];
  if (type.is_null()) {
    return HasAny(tree, {"allOf", "anyOf", "oneOf", "enum", "const"}) ||
           HoldsSchemas(tree["$defs"]) || HoldsSchemas(tree["definitions"]) ||
           HoldsSchemas(tree["properties"]);
  }
  const Kinds kinds = KindsNamed(type);
  // Its type is misspelt, and the error should not speak of Avro.
  if (kinds == 0 && EqualsIgnoringCase(Trim(type.text()), "object")) {
    return HoldsSchemas(tree["properties"]);
  }
  if (kinds == 0 || HasAny(tree, {"fields", "logicalType", "elementType"})) return false;
  if (type.is_array() || kinds == kObjects || (kinds & kNumbers) != 0) return true;
  if (kinds == kArrays && !tree["items"].is_string() && !tree["items"].is_array() &&
      (!tree["items"].is_object() || KnowsTree(tree["items"]))) {
    return true;
  }
  return std::ranges::any_of(tree.members(), [](const Json::Member& member) {
    const bool is_shared = member.key == "type" || member.key == "items" || member.key == "id";
    return !is_shared && (KeywordOf(member.key).role != Role::kAnnotation ||
                          member.key == "title" || member.key == "description");
  });
}

// A title may be a sentence.
bool IsName(std::string_view title) {
  return std::ranges::all_of(title, [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '.' || c == '-';
  });
}

bool DescribesValues(const Json& document) {
  return std::ranges::any_of(document.members(), [](const Json::Member& member) {
    return Validates(member.key) && (member.key != "type" || member.value.text() != "object");
  });
}

Result<Reading> ReadInput(Input& input, const ReadContext& context) {
  if (!input.Tree()) return std::unexpected(input.Tree().error());
  const Json& document = *input.Tree();
  References references(document, input, context.importer);
  WEIR_RETURN_IF_ERROR(references.Add(document));
  const std::vector<Definition> definitions = DefinitionsOf(document);
  if (HoldsOnlyDefinitions(document)) return Read(references, {}, definitions);
  const Json& title = document["title"];
  const std::string name = title.is_string() && IsName(title.text()) ? title.text() : "";
  WEIR_ASSIGN_OR_RETURN(Reading reading, Read(references, {name, &document}, definitions));
  const Json& id = document[HasScheme(document["id"].text()) ? "id" : "$id"];
  if (const std::string_view address = SplitFragment(id.text()).address; !address.empty()) {
    reading.schema.root.attributes.Set("$id", address);
  }
  return reading;
}

}  // namespace

std::vector<Definition> DefinitionsOf(const Json& document) {
  std::unordered_set<std::string_view> parts;
  for (const Json& name : document["x-parts"].items()) parts.insert(name.text());
  std::vector<Definition> definitions;
  for (const std::string_view keyword : {"$defs", "definitions"}) {
    for (const auto& [name, schema] : document[keyword].members()) {
      definitions.push_back({name, &schema, parts.empty() || parts.contains(name)});
    }
  }
  return definitions;
}

bool HoldsOnlyDefinitions(const Json& document) {
  return !DescribesValues(document) &&
         std::ranges::any_of(DefinitionsOf(document), &Definition::is_part);
}

Codec MakeCodec() {
  return {.format = SchemaFormat::kJsonSchema,
          .name = "jsonschema",
          .suffixes = {".jsonschema"},
          .knows_tree = KnowsTree,
          .read = ReadInput,
          .normalize = SortKeys,
          .write = [](const Schema& schema, const WriteOptions&) { return Write(schema); },
          .writes_parts = true};
}

}  // namespace weir::jsonschema
