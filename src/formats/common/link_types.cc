#include "formats/common/link_types.h"

#include <algorithm>
#include <unordered_map>

#include "base/limits.h"
#include "formats/common/use_order.h"

namespace weir {
namespace {

// `shape` is a Shape, const or not.
void ForEachField(auto& shape, const auto& visit) {
  if (auto* members = std::get_if<StructType>(&shape)) {
    for (auto& field : members->fields) visit(field);
  } else if (auto* list = std::get_if<ListType>(&shape)) {
    visit(list->element);
  } else if (auto* map = std::get_if<MapType>(&shape)) {
    visit(map->key);
    visit(map->value);
  }
}

// Rebuilds each type after those that it holds.
class Linker {
 public:
  Linker(const Schema& schema, const std::function<void(Field&)>& finish)
      : schema_(schema), finish_(finish) {
    for (const auto& [key, type] : schema.named_types) keys_.emplace(type.get(), &key);
  }

  size_t Add(const TypePtr& type) {
    const auto [place, is_new] = numbers_.emplace(type.get(), nodes_.size());
    if (is_new) nodes_.push_back({.type = type});
    return place->second;
  }

  // Those that were added, and all that they lead to.
  Status LinkAll() {
    std::vector<std::vector<size_t>> uses;
    while (uses.size() < nodes_.size()) uses.push_back(AddHeldBy(*nodes_[uses.size()].type));
    const UseOrder sorted = OrderByUse(uses);
    for (size_t i = 0; i < nodes_.size(); ++i) nodes_[i].on_cycle = sorted.on_cycle[i];
    for (const size_t i : sorted.order) {
      if (Rebuild(nodes_[i]).height <= kMaxNesting) continue;
      return Fail(ErrorKind::kLimit, "its types are nested beyond the limit of {} levels",
                  kMaxNesting);
    }
    return {};
  }

  const TypePtr& Linked(const TypePtr& type) { return NodeOf(*type).linked; }

 private:
  struct Node {
    TypePtr type;
    bool on_cycle = false;
    TypePtr linked;
    size_t height = 0;
  };

  Node& NodeOf(const Type& type) { return nodes_[numbers_.at(&type)]; }

  std::vector<size_t> AddHeldBy(const Type& type) {
    std::vector<size_t> held;
    if (const auto* ref = type.As<RefType>()) held = {Add(schema_.named_types.at(ref->name))};
    if (const auto* choice = type.As<UnionType>()) {
      for (const TypePtr& branch : choice->branches) held.push_back(Add(branch));
    }
    ForEachField(type.shape, [&](const Field& field) { held.push_back(Add(field.type)); });
    return held;
  }

  const Node& Rebuild(Node& node) {
    if (node.linked) return node;
    node.linked = node.type;
    if (node.type->Is<RefType>()) {
      const Node& target = NodeOf(schema_.Resolve(*node.type));
      if (target.on_cycle) return node;
      node.linked = target.linked;
      node.height = target.height;
    } else if (node.type->Is<StructType>() || node.type->Is<ListType>() ||
               node.type->Is<MapType>() || node.type->Is<UnionType>()) {
      node.linked = MakeType(WithLinkedChildren(node));
    }
    return node;
  }

  Type WithLinkedChildren(Node& node) {
    Type type = *node.type;
    const auto link = [&](TypePtr& child, size_t levels) {
      const Node& rebuilt = Rebuild(NodeOf(*child));
      child = rebuilt.linked;
      node.height = std::max(node.height, rebuilt.height + levels);
    };
    if (auto* choice = std::get_if<UnionType>(&type.shape)) {
      for (TypePtr& branch : choice->branches) link(branch, 0);
    }
    ForEachField(type.shape, [&](Field& field) {
      link(field.type, 1);
      finish_(field);
    });
    if (node.on_cycle && type.Is<StructType>() && type.name.empty()) {
      type.name = *keys_.at(node.type.get());
    }
    return type;
  }

  const Schema& schema_;
  const std::function<void(Field&)>& finish_;
  std::unordered_map<const Type*, const std::string*> keys_;
  std::unordered_map<const Type*, size_t> numbers_;
  std::vector<Node> nodes_;
};

}  // namespace

Status LinkTypes(Schema& schema, std::span<TypePtr* const> uses,
                 const std::function<void(Field&)>& finish) {
  Linker linker(schema, finish);
  for (const TypePtr* use : uses) linker.Add(*use);
  for (const auto& [key, type] : schema.named_types) linker.Add(type);
  WEIR_RETURN_IF_ERROR(linker.LinkAll());
  for (TypePtr* use : uses) *use = linker.Linked(*use);
  decltype(schema.named_types) linked;
  for (const auto& [key, type] : schema.named_types) {
    TypePtr whole = linker.Linked(type);
    if (!whole->Is<StructType>() || !whole->name.empty()) linked.emplace(key, std::move(whole));
  }
  schema.named_types = std::move(linked);
  return {};
}

}  // namespace weir
