#include "formats/id_index.h"

#include <algorithm>
#include <array>

namespace weir {
namespace {

std::string_view WithoutEmptyFragment(std::string_view id) {
  return id.ends_with('#') ? id.substr(0, id.size() - 1) : id;
}

size_t Digest(const Json& definition) { return std::hash<std::string>()(ToJson(definition)); }

bool IsNamedAvroType(const Json& type) {
  constexpr std::array<std::string_view, 4> kKinds = {"record", "error", "enum", "fixed"};
  return type["name"].is_string() && std::ranges::contains(kKinds, type["type"].text());
}

}  // namespace

void IdIndex::Add(const std::string& document, const Json& tree, Ids ids) {
  AddAvro(document, tree, "", /*is_nested=*/false);
  const Json& id = tree["$id"].is_string() ? tree["$id"] : tree["id"];
  if (ids == Ids::kAll && id.is_string()) Define(id.text(), {document, false, Digest(tree)});
}

void IdIndex::AddAvro(const std::string& document, const Json& type, std::string space,
                      bool is_nested) {
  for (const Json& branch : type.items()) AddAvro(document, branch, space, is_nested);
  if (!type.is_object()) return;
  if (IsNamedAvroType(type)) {
    std::string name = type["name"].text();
    if (const size_t dot = name.rfind('.'); dot != std::string::npos) {
      space = name.substr(0, dot);
    } else {
      if (type["namespace"].is_string()) space = type["namespace"].text();
      if (!space.empty()) name = Format("{}.{}", space, name);
    }
    Define(name, {document, is_nested, Digest(type)});
  }
  for (const char* key : {"fields", "type", "items", "values"}) {
    AddAvro(document, type[key], space, /*is_nested=*/true);
  }
}

void IdIndex::Define(std::string_view id, Definition definition) {
  const auto [entry, is_new] = definitions_.emplace(WithoutEmptyFragment(id), definition);
  Definition& known = entry->second;
  if (is_new || (definition.is_nested && !known.is_nested)) return;
  if (known.is_nested && !definition.is_nested) {
    known = std::move(definition);
  } else if (known.digest != definition.digest && known.document != definition.document) {
    known.rival = std::move(definition.document);
  }
}

Result<const std::string*> IdIndex::Find(std::string_view id) const {
  const auto found = definitions_.find(WithoutEmptyFragment(id));
  if (found == definitions_.end()) return nullptr;
  const Definition& definition = found->second;
  if (definition.rival.empty()) return &definition.document;
  return Fail(ErrorKind::kConflict, "{} and {} both define {}, and differently",
              definition.document, definition.rival, id);
}

}  // namespace weir
