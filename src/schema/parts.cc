#include "schema/parts.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "base/text.h"
#include "schema/spelling.h"

namespace weir {
namespace {

using Names = std::vector<std::string>;

// Those of `names` that `wanted` spells best.
Names BestMatches(std::string_view wanted, const Names& names) {
  for (const bool exact_case : {true, false}) {
    const std::string text = exact_case ? std::string(wanted) : ToLower(wanted);
    Names whole;
    Names ends;
    for (const std::string& name : names) {
      const std::string spelt = exact_case ? name : ToLower(name);
      if (spelt == text) whole.push_back(name);
      if (spelt.ends_with("." + text)) ends.push_back(name);
    }
    if (!whole.empty()) return whole;
    if (!ends.empty()) return ends;
  }
  return {};
}

std::unexpected<Error> UnknownPart(std::string_view wanted, const Names& names) {
  std::vector<std::string_view> spellings(names.begin(), names.end());
  for (const std::string& name : names) spellings.push_back(ShortName(name));
  const std::string hint = DidYouMean(wanted, spellings);
  return Fail(ErrorKind::kNotFound, "it has no table or type named '{}'{}", wanted,
              hint.empty() ? "; it has " + ListNames(names) : hint);
}

void PushChildren(const Type& type, std::vector<const Type*>& pending) {
  if (const auto* members = type.As<StructType>()) {
    for (const Field& field : members->fields) pending.push_back(field.type.get());
  } else if (const auto* list = type.As<ListType>()) {
    pending.push_back(list->element.type.get());
  } else if (const auto* map = type.As<MapType>()) {
    pending.push_back(map->key.type.get());
    pending.push_back(map->value.type.get());
  } else if (const auto* choice = type.As<UnionType>()) {
    for (const TypePtr& branch : choice->branches) pending.push_back(branch.get());
  }
}

}  // namespace

Status SelectPart(std::string_view name, Schema& schema) {
  // A schema's own name need not be a type's: it may be the file's.
  Names names = schema.parts.empty() ? Names{schema.name} : schema.parts;
  Names matches = BestMatches(name, names);
  const std::unordered_set<std::string> listed(names.begin(), names.end());
  for (const auto& [key, type] : schema.named_types) {
    if (!listed.contains(key)) names.push_back(key);
  }
  if (const Names all = BestMatches(name, names); matches.empty() || all.size() == 1) matches = all;
  if (matches.empty()) return UnknownPart(name, names);
  if (matches.size() > 1) return Invalid("'{}' may be any of {}", name, ListNames(matches));
  if (matches.front() != schema.name) {
    schema.name = matches.front();
    schema.root = {.type = schema.named_types.at(schema.name)};
  }
  schema.parts.clear();
  return {};
}

std::vector<std::string> OutermostParts(const Schema& schema) {
  std::unordered_map<const Type*, std::string_view> part_of;
  for (const std::string& name : schema.parts) {
    part_of.emplace(schema.named_types.at(name).get(), name);
  }
  // Of two parts that reach a type, one differs from any part beneath it. So two visits are enough.
  std::unordered_map<const Type*, std::vector<std::string_view>> visitors;
  std::unordered_set<std::string_view> used;
  for (const std::string& name : schema.parts) {
    std::vector<const Type*> pending;
    PushChildren(*schema.named_types.at(name), pending);
    while (!pending.empty()) {
      const Type& type = schema.Resolve(*pending.back());
      pending.pop_back();
      const auto part = part_of.find(&type);
      const std::string_view reached = part != part_of.end() ? part->second : type.name;
      if (reached != name) used.insert(reached);
      if (part != part_of.end()) continue;
      std::vector<std::string_view>& earlier = visitors[&type];
      if (earlier.size() == 2 || std::ranges::contains(earlier, name)) continue;
      earlier.emplace_back(name);
      PushChildren(type, pending);
    }
  }
  Names outermost = schema.parts;
  std::erase_if(outermost, [&](const std::string& name) { return used.contains(name); });
  return outermost;
}

std::string ListNames(const std::vector<std::string>& names) {
  constexpr size_t kMostListed = 20;
  if (names.size() <= kMostListed) return Join(names, ", ");
  return Format("{} and {} more", Join(std::span(names).first(kMostListed), ", "),
                names.size() - kMostListed);
}

}  // namespace weir
