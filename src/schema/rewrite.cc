#include "schema/rewrite.h"

#include <algorithm>
#include <deque>
#include <unordered_map>
#include <unordered_set>

#include "base/limits.h"
#include "schema/spelling.h"
#include "schema/walk.h"

namespace weir {
namespace {

class Rewriter {
 public:
  Rewriter(const Schema& schema, const Edits& edits) : schema_(schema), edits_(edits) {}

  Result<Schema> Run() && {
    Schema result{schema_.name, schema_.format, schema_.root, {}, schema_.parts};
    for (const std::string& name : schema_.parts) Visit(schema_.named_types.at(name), name);
    if (!schema_.parts.empty() || schema_.Resolve(*result.root.type).Is<StructType>()) {
      result.root.type = Visit(result.root.type, "");
    } else {
      Edit(result.root, "");
    }
    // References wait their turn, so that the stack does not grow with the length of a cycle.
    for (; !referred_.empty(); referred_.pop_front()) {
      Visit(schema_.named_types.at(referred_.front().first), referred_.front().second);
    }
    if (too_deep_) {
      return Fail(ErrorKind::kLimit, "nested beyond the limit of {} levels", kMaxNesting);
    }
    for (const auto& [name, type] : schema_.named_types) {
      const auto done = done_.find(type.get());
      result.named_types.emplace(name, done != done_.end() ? done->second : type);
    }
    return result;
  }

 private:
  bool Edit(Field& field, const std::string& path) {
    if (edits_.replace && edits_.replace(field, path)) return true;
    const Field before = field;
    field.type = Visit(before.type, path);
    if (field.type != before.type) {
      // A contract spells out a nested type's inside, which no longer holds.
      if (schema_.format == "odcs") field.source_type.clear();
      const auto* choice = field.type->As<UnionType>();
      field.null_branch = std::min(field.null_branch, choice ? choice->branches.size() : 1);
    }
    return (edits_.finish && edits_.finish(before, field, path)) || field.type != before.type;
  }

  TypePtr Visit(const TypePtr& type, const std::string& path) {
    if (const auto done = done_.find(type.get()); done != done_.end()) return done->second;
    too_deep_ = too_deep_ || depth_ > kMaxDocumentNesting;
    if (too_deep_) return type;
    ++depth_;
    Type edited = *type;
    const bool changed = EditShape(*type, edited, path);
    --depth_;
    edited.carrier = nullptr;
    const auto* choice = edited.As<UnionType>();
    if (changed && choice != nullptr && choice->branches.size() == 1) {
      return done_[type.get()] = choice->branches.front();
    }
    if (!changed) return done_[type.get()] = type;
    return done_[type.get()] = MakeType(std::move(edited));
  }

  bool EditShape(const Type& before, Type& after, const std::string& path) {
    Shape& shape = after.shape;
    bool changed = false;
    if (auto* members = std::get_if<StructType>(&shape)) {
      for (Field& field : members->fields) changed |= Edit(field, FieldPath(path, field.name));
      changed |= edits_.members && edits_.members(before, after, path);
    } else if (auto* list = std::get_if<ListType>(&shape)) {
      changed = Edit(list->element, ElementPath(path));
    } else if (auto* map = std::get_if<MapType>(&shape)) {
      changed = Edit(map->key, KeyPath(path));
      changed |= Edit(map->value, ValuePath(path));
    } else if (auto* choice = std::get_if<UnionType>(&shape)) {
      changed = EditBranches(*choice, path);
    } else if (const auto* ref = before.As<RefType>()) {
      referred_.emplace_back(ref->name, path);
    }
    return changed;
  }

  // Branches that have become alike are merged.
  bool EditBranches(UnionType& choice, const std::string& path) {
    bool changed = false;
    std::vector<TypePtr> branches;
    std::unordered_set<std::string> scalars;
    for (const TypePtr& branch : choice.branches) {
      Field place{.type = branch};
      changed |= Edit(place, IsContainer(*branch) ? FieldPath(path, BranchName(*branch)) : path);
      const Type& type = *place.type;
      const bool is_distinct = IsContainer(type) || type.Is<EnumType>() || !type.name.empty();
      if (is_distinct || scalars.insert(DetailedTypeName(type)).second) {
        branches.push_back(place.type);
      }
    }
    if (changed) choice.branches = std::move(branches);
    return changed;
  }

  const Schema& schema_;
  const Edits& edits_;
  std::unordered_map<const Type*, TypePtr> done_;
  std::deque<std::pair<std::string, std::string>> referred_;  // name and path
  size_t depth_ = 0;
  bool too_deep_ = false;
};

// The first branch of the value's kind, which is all that tells them apart cheaply.
const Type& BranchFor(const Schema& schema, const Type& written, const Json& value) {
  const Type& type = schema.Resolve(written);
  if (const auto* choice = type.As<UnionType>()) {
    for (const TypePtr& branch : choice->branches) {
      if (IsContainer(*branch) && branch->Is<ListType>() == value.is_array()) {
        return schema.Resolve(*branch);
      }
    }
  }
  return type;
}

}  // namespace

Result<Schema> Rewrite(const Schema& schema, const Edits& edits) {
  return Rewriter(schema, edits).Run();
}

Json RewriteValue(const Schema& schema, const Field& field, const Json& value,
                  const ValueEdits& edits) {
  if (value.is_null()) return value;
  if (auto respelt = edits.respell ? edits.respell(field, value) : std::nullopt) return *respelt;
  const Type& type = BranchFor(schema, *field.type, value);
  if (const auto* list = type.As<ListType>(); list != nullptr && value.is_array()) {
    Json items = Json::Array();
    for (const Json& item : value.items())
      items.Push(RewriteValue(schema, list->element, item, edits));
    return items;
  }
  const auto* map = type.As<MapType>();
  const auto* members = type.As<StructType>();
  if (value.members().empty() || (map == nullptr && members == nullptr)) return value;
  std::unordered_map<std::string_view, size_t> places;
  for (size_t i = 0; members != nullptr && i < members->fields.size(); ++i) {
    places.emplace(members->fields[i].name, i);
  }
  Json object = Json::Object();
  for (const auto& [key, member] : value.members()) {
    if (map != nullptr) {
      object.Add(key, RewriteValue(schema, map->value, member, edits));
    } else if (const auto place = places.find(key); place != places.end()) {
      object.Add(edits.name_of ? edits.name_of(*members, place->second) : key,
                 RewriteValue(schema, members->fields[place->second], member, edits));
    } else {
      object.Add(key, member);
    }
  }
  return object;
}

}  // namespace weir
