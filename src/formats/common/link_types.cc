#include "formats/common/link_types.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "base/limits.h"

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

// Finds the cycles by Tarjan's algorithm, which also yields each type after those that it holds.
class Linker {
 public:
  Linker(const Schema& schema, const std::function<void(Field&)>& finish)
      : schema_(schema), finish_(finish) {
    for (const auto& [key, type] : schema.named_types) keys_.emplace(type.get(), &key);
  }

  Result<TypePtr> Link(const TypePtr& start) {
    if (!nodes_.contains(start.get())) Enter(start);
    while (!path_.empty()) {
      Node& node = *path_.back();
      if (node.unvisited.empty()) {
        WEIR_RETURN_IF_ERROR(Leave(node));
        continue;
      }
      const TypePtr next = std::move(node.unvisited.back());
      node.unvisited.pop_back();
      if (const auto seen = nodes_.find(next.get()); seen == nodes_.end()) {
        Enter(next);
      } else if (!seen->second.linked) {
        node.lowest = std::min(node.lowest, seen->second.order);
      }
    }
    return nodes_.at(start.get()).linked;
  }

 private:
  struct Node {
    TypePtr type;
    size_t order = 0;
    size_t lowest = 0;  // the earliest unfinished node that it leads to
    std::vector<TypePtr> unvisited;
    bool on_cycle = false;
    TypePtr linked;
    size_t height = 0;
  };

  void Enter(const TypePtr& type) {
    const size_t order = nodes_.size();
    Node& node = nodes_[type.get()] = {.type = type, .order = order, .lowest = order};
    if (const auto* ref = type->As<RefType>()) node.unvisited = {schema_.named_types.at(ref->name)};
    if (const auto* choice = type->As<UnionType>()) node.unvisited = choice->branches;
    ForEachField(type->shape, [&](const Field& field) { node.unvisited.push_back(field.type); });
    path_.push_back(&node);
    unfinished_.push_back(&node);
  }

  Status Leave(Node& node) {
    path_.pop_back();
    if (!path_.empty()) path_.back()->lowest = std::min(path_.back()->lowest, node.lowest);
    if (node.lowest != node.order) return {};
    std::vector<Node*> component;
    while (component.empty() || component.back() != &node) {
      component.push_back(unfinished_.back());
      unfinished_.pop_back();
    }
    for (Node* member : component) member->on_cycle = component.size() > 1;
    for (Node* member : component) {
      if (Rebuild(*member).height <= kMaxNesting) continue;
      return Fail(ErrorKind::kLimit, "its types are nested beyond the limit of {} levels",
                  kMaxNesting);
    }
    return {};
  }

  const Node& Rebuild(Node& node) {
    if (node.linked) return node;
    node.linked = node.type;
    if (node.type->Is<RefType>()) {
      const Node& target = nodes_.at(&schema_.Resolve(*node.type));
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
      const Node& rebuilt = Rebuild(nodes_.at(child.get()));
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
  std::unordered_map<const Type*, Node> nodes_;
  std::vector<Node*> path_;
  std::vector<Node*> unfinished_;
};

}  // namespace

Status LinkTypes(Schema& schema, std::span<TypePtr* const> uses,
                 const std::function<void(Field&)>& finish) {
  Linker linker(schema, finish);
  for (TypePtr* use : uses) {
    WEIR_ASSIGN_OR_RETURN(*use, linker.Link(*use));
  }
  decltype(schema.named_types) linked;
  for (const auto& [key, type] : schema.named_types) {
    WEIR_ASSIGN_OR_RETURN(TypePtr whole, linker.Link(type));
    if (!whole->Is<StructType>() || !whole->name.empty()) linked.emplace(key, std::move(whole));
  }
  schema.named_types = std::move(linked);
  return {};
}

}  // namespace weir
