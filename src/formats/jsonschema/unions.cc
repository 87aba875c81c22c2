#include "formats/jsonschema/unions.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "formats/common/reading.h"
#include "formats/jsonschema/field_keywords.h"
#include "schema/spelling.h"

namespace weir::jsonschema {
namespace {

bool SaysMore(const Type& type) { return !type.doc.empty() || !type.attributes.members().empty(); }

EnumType MergeEnums(const std::vector<TypePtr>& enums) {
  EnumType merged;
  std::unordered_set<std::string_view> seen;
  for (const TypePtr& type : enums) {
    for (const std::string& symbol : type->As<EnumType>()->symbols) {
      if (seen.insert(symbol).second) merged.symbols.push_back(symbol);
    }
  }
  return merged;
}

}  // namespace

Uniter::United Uniter::Unite(const std::vector<Field>& options) {
  United united;
  std::vector<const Field*> valued;
  for (const Field& option : options) {
    if (!option.type->Is<NullType>()) valued.push_back(&option);
  }
  if (valued.size() == 1) united.field = *valued.front();
  united.field.nullable = std::ranges::any_of(options, &Field::nullable);
  if (valued.size() == 1) return united;

  std::vector<TypePtr> branches = Branches(valued, united.is_exact);
  const auto is_variant = [](const TypePtr& branch) { return branch->Is<VariantType>(); };
  united.is_new =
      branches.size() != 1 || (branches[0]->name.empty() && !branches[0]->Is<RefType>());
  if (!budget_.Check() || std::ranges::any_of(branches, is_variant)) {
    united.field.type = MakeType(VariantType{});
    united.is_exact = false;
  } else if (branches.size() < 2) {
    united.field.type = branches.empty() ? MakeType(NullType{}) : branches.front();
    united.is_exact = united.is_exact && (united.field.nullable || !branches.empty());
  } else {
    std::vector<std::string> structs;
    for (const TypePtr& branch : branches) {
      if (const auto* ref = branch->As<RefType>()) structs.push_back(ref->name);
    }
    if (structs.size() > 1) rivals_.insert(structs.begin(), structs.end());
    united.field.type = MakeType(UnionType{std::move(branches)});
  }
  return united;
}

std::vector<TypePtr> Uniter::Branches(const std::vector<const Field*>& options, bool& is_exact) {
  std::vector<std::vector<TypePtr>> groups;
  std::unordered_map<std::string, size_t> places;
  const auto add = [&](const TypePtr& branch) {
    budget_.Spend(1 + (branch->Is<EnumType>() ? branch->As<EnumType>()->symbols.size() : 0));
    const size_t place = places.emplace(BranchKey(*branch), groups.size()).first->second;
    if (place == groups.size()) groups.emplace_back();
    groups[place].push_back(branch);
  };
  for (const Field* option : options) {
    if (!budget_.Check()) break;
    const Type& type = *option->type;
    if (const auto* inner = type.As<UnionType>()) {
      is_exact = is_exact && IsBare(*option) && !Overlaps(*inner) &&
                 std::ranges::none_of(type.attributes.members(), Validates, &Json::Member::key);
      std::ranges::for_each(inner->branches, add);
    } else if (IsBare(*option) || type.Is<RefType>() || !type.name.empty()) {
      is_exact = is_exact && IsBare(*option);
      add(option->type);
    } else {
      add(MakeType(Fold(*option)));
    }
  }
  std::vector<TypePtr> branches;
  branches.reserve(groups.size());
  for (const std::vector<TypePtr>& alike : groups) branches.push_back(Merge(alike, is_exact));
  return branches;
}

TypePtr Uniter::Merge(const std::vector<TypePtr>& alike, bool& is_exact) {
  const Type& first = *alike.front();
  if (first.Is<RefType>() || !first.name.empty() ||
      std::ranges::count(alike, alike.front()) == std::ssize(alike)) {
    return alike.front();
  }
  if (first.Is<EnumType>()) {
    const auto says_more = [](const TypePtr& type) { return SaysMore(*type); };
    is_exact = is_exact && std::ranges::none_of(alike, says_more);
    return MakeType(MergeEnums(alike));
  }
  is_exact = false;
  std::vector<Field> contents;
  for (const TypePtr& type : alike) {
    if (const auto* list = type->As<ListType>()) contents.push_back(list->element);
    if (const auto* map = type->As<MapType>()) contents.push_back(map->value);
    // Its type says nothing of other keys, or of later items.
    if (HasAny(type->attributes, {"patternProperties", "prefixItems"})) {
      contents.push_back({.type = MakeType(VariantType{}), .nullable = true});
    }
  }
  if (contents.empty()) return MakeType(Type{.shape = first.shape, .carrier = first.carrier});
  Field content = Unite(contents).field;
  if (first.Is<ListType>()) return MakeType(ListType{std::move(content)});
  return MakeType(MapType{{.type = MakeType(StringType{})}, std::move(content)});
}

std::string BranchKey(const Type& branch) {
  if (const auto* ref = branch.As<RefType>()) return "'" + ref->name;
  const bool goes_by_name = branch.Is<StructType>() || branch.Is<EnumType>();
  return goes_by_name && !branch.name.empty() ? "'" + branch.name : DetailedTypeName(branch);
}

bool Overlaps(const UnionType& choice) {
  Kinds seen = 0;
  for (const TypePtr& branch : choice.branches) {
    if ((seen & KindsOfType(*branch)) != 0) return true;
    seen |= KindsOfType(*branch);
  }
  return false;
}

}  // namespace weir::jsonschema
