#include "hub/confluent/served_text.h"

#include "base/text.h"
#include "formats/protobuf/serialized.h"
#include "hub/stored_imports.h"

namespace weir::hub::confluent {
namespace {

// With "long" for {"type":"long"}, as Avro's own libraries print it.
Json Terse(const Json& type) {
  if (type.is_array()) {
    Json items = Json::Array();
    for (const Json& item : type.items()) items.Push(Terse(item));
    return items;
  }
  if (!type.is_object()) return type;
  if (type.members().size() == 1 && type["type"].is_string()) return type["type"];
  Json terse = Json::Object();
  for (const auto& [key, value] : type.members()) {
    const bool holds_types = key == "type" || key == "fields" || key == "items" || key == "values";
    terse.Add(key, holds_types ? Terse(value) : value);
  }
  return terse;
}

}  // namespace

Result<std::string> ServedText(const store::Store& store, const store::Version& version,
                               std::string_view format) {
  if (version.format == "protobuf") {
    if (!EqualsIgnoringCase(format, "serialized")) return version.text;
    StoredImports imports(store);
    return In(version.path,
              protobuf::ToSerialized(version.text, imports.Admit(version).name, imports));
  }
  if (version.format == "avro" && EqualsIgnoringCase(format, "resolved")) {
    WEIR_ASSIGN_OR_RETURN(const Document document, ReadStored(store, version));
    return ToJson(Terse(document.source));
  }
  WEIR_ASSIGN_OR_RETURN(const Json tree,
                        In(version.path, ParseJson(version.text, {.allow_comments = true})));
  return ToJson(version.format == "avro" ? Terse(tree) : tree);
}

}  // namespace weir::hub::confluent
