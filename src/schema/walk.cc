#include "schema/walk.h"

#include <algorithm>

#include "base/limits.h"
#include "schema/spelling.h"

namespace weir {
namespace {

class Flattener {
 public:
  explicit Flattener(const Schema& schema) : schema_(schema) {}

  FlatSchema Run() && {
    if (schema_.root.type->Is<StructType>()) {
      Open(*schema_.root.type, "");
    } else {
      Visit(&schema_.root, *schema_.root.type, "");
    }
    return std::move(flat_);
  }

 private:
  void Visit(const Field* field, const Type& written, const std::string& path) {
    const Type& type = schema_.Resolve(written);
    const bool recurs = std::ranges::contains(open_, &type);
    flat_.fields.push_back({path, field, recurs ? &written : &type});
    if (recurs || !(IsContainer(type) || type.Is<UnionType>())) return;
    if (flat_.fields.size() < kMaxFields && open_.size() <= 2 * kMaxNesting) {
      Open(type, path);
    } else if (flat_.warnings.empty()) {
      flat_.warnings.push_back(TooManyPathsWarning());
    }
  }

  void Open(const Type& type, const std::string& path) {
    open_.push_back(&type);
    if (const auto* members = type.As<StructType>()) {
      for (const Field& field : members->fields) {
        Visit(&field, *field.type, FieldPath(path, field.name));
      }
    } else if (const auto* list = type.As<ListType>()) {
      Visit(&list->element, *list->element.type, ElementPath(path));
    } else if (const auto* map = type.As<MapType>()) {
      if (IsContainer(*map->key.type)) Visit(&map->key, *map->key.type, KeyPath(path));
      Visit(&map->value, *map->value.type, ValuePath(path));
    } else if (const auto* choice = type.As<UnionType>()) {
      for (const TypePtr& branch : choice->branches) {
        if (IsContainer(*branch)) Visit(nullptr, *branch, FieldPath(path, BranchName(*branch)));
      }
    }
    open_.pop_back();
  }

  const Schema& schema_;
  std::vector<const Type*> open_;
  FlatSchema flat_;
};

}  // namespace

bool IsContainer(const Type& type) {
  return type.Is<StructType>() || type.Is<ListType>() || type.Is<MapType>() || type.Is<RefType>();
}

FlatSchema Flatten(const Schema& schema) { return Flattener(schema).Run(); }

Finding TooManyPathsWarning() {
  return {"too_many_paths", "",
          Format("the schema unfolds to more than {} paths or {} levels; the rest are not listed",
                 kMaxFields, kMaxNesting)};
}

}  // namespace weir
