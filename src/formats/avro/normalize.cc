#include "formats/common/normalize.h"

#include <unordered_set>

#include "formats/avro/avro.h"
#include "formats/avro/names.h"

namespace weir::avro {
namespace {

class Normalizer {
 public:
  Json OfType(const Json& json, std::string_view space) {
    if (json.is_string()) {
      const std::string full_name = Qualify(json.text(), space);
      return !Primitives().contains(json.text()) && defined_.contains(full_name) ? full_name : json;
    }
    if (json.is_array()) {
      Json branches = Json::Array();
      for (const Json& branch : json.items()) branches.Push(OfType(branch, space));
      return branches;
    }
    const std::string& kind = json["type"].text();
    if (IsNamedKind(kind)) return OfDefinition(json, space);
    if (kind == "array" || kind == "map")
      return OfHolder(json, kind == "map" ? "values" : "items", space);
    return json.members().size() == 1 ? OfType(json["type"], space) : OfHolder(json, "type", space);
  }

 private:
  // An object that has a type under `key`.
  Json OfHolder(const Json& json, std::string_view key, std::string_view space) {
    Json result = MembersExcept(json, {key});
    result.Add(std::string(key), OfType(json[key], space));
    return result;
  }

  Json OfDefinition(const Json& json, std::string_view enclosing) {
    const std::string name = DefinedName(json, enclosing);
    const std::string_view space = NamespaceOf(name);
    defined_.insert(name);
    const bool is_record = json["type"].text() != "enum" && json["type"].text() != "fixed";
    Json result =
        MembersExcept(json, {"name", "namespace", "aliases", is_record ? "fields" : "name"});
    result.Add("name", name);
    if (space.empty() && !enclosing.empty()) result.Add("namespace", "");
    Json aliases = Json::Array();
    for (const Json& alias : json["aliases"].items()) {
      const std::string full_name = Qualify(alias.text(), space);
      aliases.Push(full_name.contains('.') || space.empty() ? full_name : "." + full_name);
    }
    if (!aliases.items().empty()) result.Add("aliases", std::move(aliases));
    if (!is_record) return result;
    Json fields = Json::Array();
    for (const Json& field : json["fields"].items()) fields.Push(OfHolder(field, "type", space));
    result.Add("fields", std::move(fields));
    return result;
  }

  std::unordered_set<std::string> defined_;
};

}  // namespace

Json Normalize(const Json& source) { return SortKeys(Normalizer().OfType(source, "")); }

}  // namespace weir::avro
