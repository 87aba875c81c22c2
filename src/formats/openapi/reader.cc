#include "formats/openapi/reader.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <deque>
#include <unordered_set>

#include "base/limits.h"
#include "formats/jsonschema/jsonschema.h"

namespace weir::openapi {
namespace {

using jsonschema::Definition;

constexpr auto kMethods = std::to_array<std::string_view>(
    {"get", "put", "post", "delete", "options", "head", "patch", "trace", "query"});

// "GetPetsPetId" for "get /pets/{petId}".
std::string PascalCase(std::string_view text) {
  std::string name;
  bool starts_word = true;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    const bool is_letter = std::isalnum(byte) != 0 || byte >= 0x80;
    if (is_letter) name += starts_word ? static_cast<char>(std::toupper(byte)) : c;
    starts_word = !is_letter;
  }
  return name;
}

std::string WithSuffix(std::string_view name, std::string_view suffix) {
  return PascalCase(name).append(name.ends_with(suffix) ? "" : suffix);
}

Status CheckVersion(const Json& document) {
  if (!document.is_object()) {
    return InvalidAt(document, "an OpenAPI description is an object, not {}", document.KindName());
  }
  for (const auto& [key, major] : {std::pair("swagger", '2'), std::pair("openapi", '3')}) {
    const Json& version = document[key];
    if (version.is_null() || version.text().starts_with(major)) continue;
    return Fail(ErrorKind::kUnsupported, "{}unknown '{}' version {}; Weir reads 2.0 and 3",
                Place(version, ""), key, ToJson(version));
  }
  return {};
}

// Finds the schemas of a description. What is shared through a reference is visited once.
class Finder {
 public:
  explicit Finder(jsonschema::References& references) : references_(references) {}

  // What it returns points into this.
  Result<std::vector<Definition>> Find(const Json& document) {
    const Json& components = document["components"];
    for (const Json* named : {&components["schemas"], &document["definitions"]}) {
      WEIR_ASSIGN_OR_RETURN(const Json* schemas, Open(*named));
      for (const auto& [name, schema] : schemas->members()) {
        WEIR_RETURN_IF_ERROR(AddDefinition(name, schema));
      }
    }
    for (const auto& [named, suffix] : {std::pair(&components["requestBodies"], "Request"),
                                        std::pair(&components["responses"], "Response"),
                                        std::pair(&document["responses"], "Response")}) {
      WEIR_ASSIGN_OR_RETURN(const Json* bodies, Open(*named));
      for (const auto& [name, body] : bodies->members()) {
        WEIR_RETURN_IF_ERROR(AddBody(WithSuffix(name, suffix), body));
      }
    }
    for (const Json* paths : {&document["paths"], &document["webhooks"], &document["x-webhooks"],
                              &components["pathItems"]}) {
      callbacks_.emplace_back("", paths);
    }
    for (; !callbacks_.empty(); callbacks_.pop_front()) {
      WEIR_RETURN_IF_ERROR(AddPaths(callbacks_.front().first, *callbacks_.front().second));
    }
    return std::move(found_);
  }

 private:
  // The object that `json` is or refers to.
  Result<const Json*> Resolve(const Json& json) {
    const Json* object = &json;
    for (size_t steps = 0; (*object)["$ref"].is_string(); ++steps) {
      if (steps == kMaxNesting) {
        return references_.Locate(json, InvalidAt(json, "the reference leads nowhere").error());
      }
      WEIR_ASSIGN_OR_RETURN(object, references_.Follow(*object));
    }
    return object;
  }

  // The same, or a JSON null if it was visited before.
  Result<const Json*> Open(const Json& json) {
    static const Json kVisited;
    WEIR_ASSIGN_OR_RETURN(const Json* object, Resolve(json));
    return visited_.insert(object).second ? object : &kVisited;
  }

  Status AddDefinition(const std::string& name, const Json& schema) {
    WEIR_RETURN_IF_ERROR(references_.Add(schema));
    found_.push_back({name, &schema});
    named_.insert(&schema);
    if (schema.members().size() == 1) named_.insert(references_.Target(schema));
    return {};
  }

  // `callback` names the paths of one, which are expressions.
  Status AddPaths(const std::string& callback, const Json& json) {
    WEIR_ASSIGN_OR_RETURN(const Json* paths, Open(json));
    for (const auto& [path, written] : paths->members()) {
      if (path.starts_with("x-")) continue;
      WEIR_ASSIGN_OR_RETURN(const Json* item, Open(written));
      const std::string& place = callback.empty() ? path : callback;
      for (const auto& [method, operation] : item->members()) {
        if (!std::ranges::contains(kMethods, method)) continue;
        WEIR_RETURN_IF_ERROR(AddOperation(Format("{} {}", method, place), operation, *item));
      }
      for (const auto& [method, operation] : (*item)["additionalOperations"].members()) {
        WEIR_RETURN_IF_ERROR(AddOperation(Format("{} {}", method, place), operation, *item));
      }
    }
    return {};
  }

  Status AddOperation(const std::string& route, const Json& json, const Json& item) {
    WEIR_ASSIGN_OR_RETURN(const Json* operation, Open(json));
    if (!operation->is_object()) return {};
    const std::string& id = (*operation)["operationId"].text();
    const std::string name = PascalCase(id.empty() ? route : id);
    WEIR_RETURN_IF_ERROR(AddBody(name + "Request", (*operation)["requestBody"]));
    WEIR_RETURN_IF_ERROR(AddParameters(name + "Request", *operation, item));
    WEIR_ASSIGN_OR_RETURN(const Json* responses, Open((*operation)["responses"]));
    bool has_success = false;
    for (const auto& [status, response] : responses->members()) {
      if (status.starts_with("x-")) continue;
      const bool is_main = status.starts_with('2') && !std::exchange(has_success, true);
      WEIR_RETURN_IF_ERROR(
          AddBody(name + (is_main ? "" : PascalCase(status)) + "Response", response));
    }
    for (const auto& [callback, paths] : (*operation)["callbacks"].members()) {
      callbacks_.emplace_back(callback, &paths);
    }
    return {};
  }

  // In Swagger, a request's body is one parameter, or a form of several.
  Status AddParameters(const std::string& name, const Json& operation, const Json& item) {
    Json properties = Json::Object();
    Json required = Json::Array();
    std::unordered_set<std::string_view> seen;
    for (const Json* holder : {&operation, &item}) {
      for (const Json& written : (*holder)["parameters"].items()) {
        WEIR_ASSIGN_OR_RETURN(const Json* parameter, Resolve(written));
        const std::string& place = (*parameter)["in"].text();
        const std::string& field = (*parameter)["name"].text();
        if (place == "body") WEIR_RETURN_IF_ERROR(AddBody(name, *parameter));
        if (place != "formData" || !seen.insert(field).second) continue;
        Json schema = MembersExcept(*parameter, {"name", "in", "required"});
        properties.Add(field, std::move(schema));
        if ((*parameter)["required"].AsBool() == true) required.Push(field);
      }
    }
    if (properties.members().empty()) return {};
    const Json& form = forms_.emplace_back(Json::Object(
        {{"type", "object"}, {"properties", std::move(properties)}, {"required", required}}));
    references_.Adopt(form);
    return AddDefinition(name, form);
  }

  Status AddBody(const std::string& name, const Json& json) {
    WEIR_ASSIGN_OR_RETURN(const Json* body, Open(json));
    std::vector<const Json*> schemas = {&(*body)["schema"]};
    for (const auto& [media_type, written] : (*body)["content"].members()) {
      WEIR_ASSIGN_OR_RETURN(const Json* content, Resolve(written));
      schemas.push_back(content->Find("itemSchema") != nullptr ? &(*content)["itemSchema"]
                                                               : &(*content)["schema"]);
    }
    // JSON and XML usually have one schema twice.
    std::unordered_set<std::string> texts;
    for (const Json* schema : schemas) {
      if (schema->is_null() || !texts.insert(ToJson(*schema)).second) continue;
      WEIR_RETURN_IF_ERROR(references_.Add(*schema));
      const Json* target = schema->members().size() == 1 ? references_.Target(*schema) : nullptr;
      if (named_.contains(target != nullptr ? target : schema)) continue;
      const bool has_name = target != nullptr && *references_.NameOf(*target) != "schema";
      WEIR_RETURN_IF_ERROR(AddDefinition(has_name ? *references_.NameOf(*target) : name, *schema));
    }
    return {};
  }

  jsonschema::References& references_;
  std::vector<Definition> found_;
  std::deque<Json> forms_;
  std::deque<std::pair<std::string, const Json*>> callbacks_;
  std::unordered_set<const Json*> visited_;
  std::unordered_set<const Json*> named_;
};

}  // namespace

Result<Reading> Read(Input& input, const ReadContext& context) {
  if (!input.Tree()) return std::unexpected(input.Tree().error());
  const Json& document = *input.Tree();
  WEIR_RETURN_IF_ERROR(CheckVersion(document));
  jsonschema::References references(document, input, context.importer);
  Finder finder(references);
  WEIR_ASSIGN_OR_RETURN(const std::vector<Definition> definitions, finder.Find(document));
  Reading reading = {.schema = {.root = {.type = MakeType(StructType{})}}};
  if (definitions.empty()) {
    reading.source = references.Bundle();
    reading.warnings = {{"no_schemas", "", "it describes no schema and no body"}};
  } else {
    WEIR_ASSIGN_OR_RETURN(reading, jsonschema::Read(references, {}, definitions));
  }
  reading.schema.format = "openapi";
  return reading;
}

}  // namespace weir::openapi
