#include "formats/jsonschema/writer_definitions.h"

#include "formats/jsonschema/uri.h"
#include "schema/spelling.h"
#include "schema/walk.h"

namespace weir::jsonschema {
namespace {

// Paths lengthen along a chain of definitions. Beyond this they start from the definition's name.
constexpr size_t kLongestPath = 2000;

// "tags" for "order.tags[]".
std::string NameFromPath(std::string_view path) {
  std::string name(ShortName(path));
  std::erase_if(name, [](char c) { return std::string_view("[]{}`").contains(c); });
  return name.empty() ? "value" : name;
}

bool IsLarge(const Type& type) {
  constexpr size_t kManySymbols = 16;
  if (const auto* choice = type.As<EnumType>()) return choice->symbols.size() > kManySymbols;
  return IsContainer(type) || type.Is<UnionType>();
}

}  // namespace

Definitions::Definitions(const Schema& schema, bool is_own) : schema_(schema) {
  for (const auto& [key, type] : schema.named_types) {
    names_.Reserve(key);
    // Other readers share a bare scalar among fields that never named it.
    const bool is_common = !IsLarge(*type) && type->doc.empty() && type->name.empty() && !is_own;
    if (key == type->name || (!is_common && !keys_.contains(type.get()))) keys_[type.get()] = key;
  }
  CountUses(Canonical(*schema.root.type));
  for (const auto& [key, type] : schema.named_types) {
    if (!uses_.contains(type.get())) CountUses(*type);
  }
}

void Definitions::CountUses(const Type& start) {
  std::vector<const Type*> queue = {&start};
  uses_[&start] = 1;
  const auto use = [&](const TypePtr& used) {
    const Type& type = Canonical(*used);
    if (++uses_[&type] == 1) queue.push_back(&type);
  };
  while (!queue.empty()) {
    const Type& type = *queue.back();
    queue.pop_back();
    if (const auto* members = type.As<StructType>()) {
      for (const Field& field : members->fields) use(field.type);
    } else if (const auto* choice = type.As<UnionType>()) {
      for (const TypePtr& branch : choice->branches) use(branch);
    } else if (const auto* list = type.As<ListType>()) {
      use(list->element.type);
    } else if (const auto* map = type.As<MapType>()) {
      use(map->key.type);
      use(map->value.type);
    }
  }
}

const Type& Definitions::Canonical(const Type& type) const {
  const auto named =
      type.name.empty() ? schema_.named_types.end() : schema_.named_types.find(type.name);
  const bool is_same =
      named != schema_.named_types.end() && named->second->shape.index() == type.shape.index();
  return is_same ? *named->second : schema_.Resolve(type);
}

bool Definitions::Wants(const Type& type) const {
  if (!type.name.empty() || keys_.contains(&type)) return true;
  const auto uses = uses_.find(&type);
  return IsLarge(type) && uses != uses_.end() && uses->second > 1;
}

std::string Definitions::ByType(const Type& type, const std::string& path) {
  if (&type == root_) return "#";
  Item*& item = by_type_[&type];
  if (item == nullptr) {
    const auto key = keys_.find(&type);
    std::string name = key != keys_.end()
                           ? std::string(key->second)
                           : names_.Claim(type.name.empty() ? NameFromPath(path) : type.name);
    item = &items_.emplace_back(name, &type, path.size() < kLongestPath ? path : name);
  } else if (path != item->path && path != item->name) {
    item->later_paths.push_back(path);
  }
  if (written_ > 0) item->users.push_back(&items_[written_ - 1]);
  return DefinitionUri(item->name);
}

std::string Definitions::ByName(const std::string& name, const std::string& path) {
  const Type& type = Canonical(*schema_.named_types.at(name));
  const std::string_view key =
      keys_.emplace(&type, schema_.named_types.find(name)->first).first->second;
  std::string reference = ByType(type, path);
  if (key == name) return reference;
  Item*& alias = aliases_[name];
  if (alias == nullptr) alias = &items_.emplace_back(name, &type, path, std::move(reference));
  return DefinitionUri(name);
}

const Definitions::Item* Definitions::Next() {
  return written_ < items_.size() ? &items_[written_++] : nullptr;
}

void Definitions::NoteLoss(std::string_view rule) {
  if (written_ > 0) items_[written_ - 1].lost = rule;
}

void Definitions::RepeatLosses(Losses& losses) {
  std::vector<Item*> lossy;
  for (Item& item : items_) {
    if (!item.lost.empty()) lossy.push_back(&item);
  }
  for (size_t i = 0; i < lossy.size(); ++i) {
    const Item& item = *lossy[i];
    for (const std::string& path : item.later_paths) {
      losses.Add(item.lost, path, Format("it loses what {} does at {}", item.name, item.path));
    }
    for (Item* user : item.users) {
      if (!user->lost.empty()) continue;
      user->lost = item.lost;
      lossy.push_back(user);
    }
  }
}

}  // namespace weir::jsonschema
