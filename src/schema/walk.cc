#include "schema/walk.h"

#include <deque>

#include "base/limits.h"
#include "schema/parts.h"
#include "schema/spelling.h"

namespace weir {
namespace {

// Opens one level of every root before the next, so that the bound cuts off what is deepest.
class Flattener {
 public:
  explicit Flattener(const Schema& schema) : schema_(schema) {}

  // Roots are numbered from 0, and come before Run.
  void AddRoot(const Field& root) { Add(kNoParent, &root, *root.type, ""); }

  std::vector<Finding> Run() {
    bool cut = false;
    for (size_t i = 0; i < nodes_.size(); ++i) {
      const Node& node = nodes_[i];
      if (node.recurs || !(IsContainer(*node.type) || node.type->Is<UnionType>())) continue;
      if (node.depth == 0 || (paths_ < kMaxFields && node.depth <= 2 * kMaxNesting)) {
        Open(i);
      } else {
        cut = true;
      }
    }
    return cut ? std::vector{TooManyPathsWarning()} : std::vector<Finding>();
  }

  // In source order.
  std::vector<FlatField> TakeRows(size_t root) {
    std::vector<FlatField> rows;
    for (std::vector<size_t> pending = {root}; !pending.empty();) {
      Node& node = nodes_[pending.back()];
      pending.pop_back();
      if (node.depth > 0 || !node.type->Is<StructType>()) rows.push_back(std::move(node.row));
      for (size_t i = node.end_of_children; i > node.first_child; --i) pending.push_back(i - 1);
    }
    return rows;
  }

 private:
  static constexpr size_t kNoParent = -1;

  struct Node {
    FlatField row;
    const Type* type = nullptr;  // never a reference
    size_t parent = kNoParent;
    size_t depth = 0;
    bool recurs = false;
    size_t first_child = 0;
    size_t end_of_children = 0;
  };

  void Add(size_t parent, const Field* field, const Type& written, std::string path) {
    Node node{.type = &schema_.Resolve(written), .parent = parent};
    if (parent != kNoParent) {
      node.depth = nodes_[parent].depth + 1;
      ++paths_;
    }
    for (size_t i = parent; i != kNoParent && !node.recurs; i = nodes_[i].parent) {
      node.recurs = nodes_[i].type == node.type && node.type->Is<StructType>();
    }
    node.row = {std::move(path), field, node.recurs ? &written : node.type};
    nodes_.push_back(std::move(node));
  }

  void Open(size_t index) {
    Node& node = nodes_[index];
    const std::string& path = node.row.path;
    node.first_child = nodes_.size();
    if (const auto* members = node.type->As<StructType>()) {
      for (const Field& field : members->fields) {
        Add(index, &field, *field.type, FieldPath(path, field.name));
      }
    } else if (const auto* list = node.type->As<ListType>()) {
      Add(index, &list->element, *list->element.type, ElementPath(path));
    } else if (const auto* map = node.type->As<MapType>()) {
      if (IsContainer(*map->key.type)) Add(index, &map->key, *map->key.type, KeyPath(path));
      Add(index, &map->value, *map->value.type, ValuePath(path));
    } else if (const auto* choice = node.type->As<UnionType>()) {
      for (const TypePtr& branch : choice->branches) {
        if (IsContainer(*branch))
          Add(index, nullptr, *branch, FieldPath(path, BranchName(*branch)));
      }
    }
    node.end_of_children = nodes_.size();
  }

  const Schema& schema_;
  std::deque<Node> nodes_;  // level by level
  size_t paths_ = 0;
};

}  // namespace

bool IsContainer(const Type& type) {
  return type.Is<StructType>() || type.Is<ListType>() || type.Is<MapType>() || type.Is<RefType>();
}

FlatSchema Flatten(const Schema& schema) {
  Flattener flattener(schema);
  flattener.AddRoot(schema.root);
  std::vector<Finding> warnings = flattener.Run();
  return {flattener.TakeRows(0), std::move(warnings)};
}

FlatParts FlattenParts(const Schema& schema) {
  FlatParts flat;
  if (schema.parts.empty())
    flat.parts.push_back({schema.name, std::make_unique<Field>(schema.root)});
  for (const std::string& name : schema.parts) {
    flat.parts.push_back(
        {name, std::make_unique<Field>(Field{.type = schema.named_types.at(name)})});
  }
  Flattener flattener(schema);
  for (const FlatPart& part : flat.parts) flattener.AddRoot(*part.root);
  flat.warnings = flattener.Run();
  for (size_t i = 0; i < flat.parts.size(); ++i) flat.parts[i].fields = flattener.TakeRows(i);
  return flat;
}

Finding TooManyPathsWarning() {
  return {"too_many_paths", "",
          Format("the schema unfolds to more than {} paths or {} levels; the rest are not listed",
                 kMaxFields, kMaxNesting)};
}

}  // namespace weir
